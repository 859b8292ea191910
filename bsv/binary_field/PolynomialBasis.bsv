// GF(2^m) as polynomials modulo a trinomial or a pentanomial, after Harb, Ahmad and Swamy: a
// large multiplier that starts a product in every cycle.
package PolynomialBasis;

export square, mkFieldMultiplier;

import Elements  :: *;
import Karatsuba :: *;
import Shape     :: *;
import Stage     :: *;

typedef Bit#(TMul#(2, Degree)) Unreduced;

// Dividing by 1 + t is multiplying by (1 + t)(1 + t^2)(1 + t^4)..., and every such power of t is as
// sparse as the modulus. So even a modulus with a high second term needs only a few rounds.
function Element remainder(Unreduced x);
   Integer m = valueOf(Degree);
   Element quotient = truncateLSB(x);
   for (Integer power = 1; power * (m - lowerExponents[0]) < m; power = 2 * power) begin
      Element sum = quotient;
      for (Integer i = 0; i < valueOf(LowerTerms); i = i + 1)
         sum = sum ^ quotient >> min(m, power * (m - lowerExponents[i]));
      quotient = sum;
   end

   Element rest = truncate(x);
   for (Integer i = 0; i < valueOf(LowerTerms); i = i + 1)
      rest = rest ^ quotient << lowerExponents[i];
   return rest;
endfunction

function Element square(Element x);
   Unreduced spread = 0;
   for (Integer i = 0; i < valueOf(Degree); i = i + 1) spread[2 * i] = x[i];
   return remainder(spread);
endfunction

module mkFieldMultiplier(FieldMultiplier);
   Carryless#(Degree) karatsuba <- mkKaratsuba;
   Reg#(Unreduced)    unreduced <- mkStage;

   (* fire_when_enabled, no_implicit_conditions *)
   rule combine;
      unreduced <= karatsuba.product;
   endrule

   method put(a, b, resumes) = karatsuba.put(a, b);
   method share = remainder(unreduced);
endmodule

endpackage

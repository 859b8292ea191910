// GF(2^m) in an optimal normal basis, after Ernst and others. Squaring is a rotation, so one small
// circuit gives every bit of a product as the operands rotate past it. That is Massey and Omura's
// multiplier, and `Radix` copies of the circuit trade area for time.
package NormalBasis;

export square, mkFieldMultiplier;

import Vector   :: *;
import Elements :: *;
import Parity   :: *;
import Shape    :: *;
import Stage    :: *;

function Element rotated(Element x, Integer places) = fitted({x, x} >> places);

function Element square(Element x) = rotated(x, 1);

(* always_ready, always_enabled *)
interface ProductBit;
   method Action  put(Element a, Element b);
   method Bit#(1) lowest;  // of the cycle before
endinterface

// The basis is optimal in that each bit of `a` meets at most two of `b`.
(* synthesize, no_default_reset *)
module mkProductBit(ProductBit);
   Reg#(Bit#(1)) held <- mkStage;

   method Action put(Element a, Element b);
      Element first = 0;
      Element other = 0;
      for (Integer i = 0; i < valueOf(Degree); i = i + 1) begin
         first[i] = b[firstPartners[i]];
         if (lastPartners[i] != firstPartners[i]) other[i] = b[lastPartners[i]];
      end
      held <= seal(a & (first ^ other)).parity;
   endmethod

   method lowest = held;
endmodule

module mkFieldMultiplier(FieldMultiplier);
   Reg#(Element)              left  <- mkStage;
   Reg#(Element)              right <- mkStage;
   Reg#(Bool)                 fresh <- mkStage;
   Vector#(Radix, ProductBit) bits  <- replicateM(mkProductBit(reset_by noReset));
   Reg#(Bit#(Passes))         pass  <- mkStage;  // a single 1, which says where the bits belong

   (* fire_when_enabled, no_implicit_conditions *)
   rule combine;
      for (Integer i = 0; i < valueOf(Radix); i = i + 1)
         bits[i].put(rotated(left, i), rotated(right, i));
      pass <= fresh ? 1 : pass << 1;
   endrule

   method Action put(Element a, Element b, Bool resumes);
      left  <= resumes ? rotated(left, valueOf(Radix)) : a;
      right <= resumes ? rotated(right, valueOf(Radix)) : b;
      fresh <= !resumes;
   endmethod

   method Element share;
      function Bit#(1) lowestOf(ProductBit copy) = copy.lowest;
      function Bit#(Radix) group(Integer i) = pass[i] == 1 ? pack(map(lowestOf, bits)) : 0;
      Vector#(Passes, Bit#(Radix)) groups = genWith(group);
      return fitted(pack(groups));
   endmethod
endmodule

endpackage

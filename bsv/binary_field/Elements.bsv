// The elements of GF(2^m), and what the datapath asks of their basis.
package Elements;

import Shape :: *;

typedef Bit#(Degree) Element;

interface FieldMultiplier;
   // A product that takes several cycles `resumes` in all but its first.
   method Action put(Element a, Element b, Bool resumes);
   // Two cycles later. The shares of a product's cycles add up to it.
   method Element share;
endinterface

// Pads with zeros, or cuts off the high bits.
function Bit#(m) fitted(Bit#(n) x);
   Bit#(TAdd#(n, m)) wide = extend(x);
   return truncate(wide);
endfunction

endpackage

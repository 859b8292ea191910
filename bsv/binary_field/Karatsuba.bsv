// The product of two polynomials over GF(2), whole in every cycle. Each halving takes three
// products in place of four, and adds a level of logic before them and one after.
package Karatsuba;

export Carryless(..), mkKaratsuba;

import Elements :: *;
import Shape    :: *;
import Stage    :: *;

(* always_ready, always_enabled *)
interface Carryless#(numeric type n);
   method Action            put(Bit#(n) a, Bit#(n) b);
   method Bit#(TMul#(2, n)) product;  // of the cycle before
endinterface

// By the schoolbook. The pipeline's register stands here, in the middle of the longest path.
(* synthesize, no_default_reset *)
module mkLeaf(Carryless#(LeafBits));
   Reg#(Bit#(TMul#(2, LeafBits))) held <- mkStage;

   method Action put(Bit#(LeafBits) a, Bit#(LeafBits) b);
      function Bit#(TMul#(2, LeafBits)) row(Integer i) = fitted(a & signExtend(b[i])) << i;
      held <= sumOf(row, 0, valueOf(LeafBits));
   endmethod

   method product = held;
endmodule

// As a tree, in which a LUT takes two rows.
function Bit#(n) sumOf(function Bit#(n) row(Integer i), Integer first, Integer count);
   Integer lower = 2 ** (log2(count) - 1);
   return count == 1 ? row(first)
                     : sumOf(row, first, lower) ^ sumOf(row, first + lower, count - lower);
endfunction

module mkSchoolbook(Carryless#(n));
   (* hide *) let _leaf <- mkLeaf(reset_by noReset);

   method put(a, b) = _leaf.put(fitted(a), fitted(b));
   method product = fitted(_leaf.product);
endmodule

module mkHalved(Carryless#(n));
   Integer half = valueOf(TDiv#(n, 2));

   Carryless#(TDiv#(n, 2))                    l <- mkKaratsuba;  // the low halves
   Carryless#(TDiv#(n, 2))                    m <- mkKaratsuba;  // the halves' sums
   Carryless#(TDiv#(TSub#(TMax#(n, 2), 1), 2)) h <- mkKaratsuba;  // the high halves

   method Action put(Bit#(n) a, Bit#(n) b);
      l.put(fitted(a), fitted(b));
      m.put(fitted(a ^ a >> half), fitted(b ^ b >> half));
      h.put(fitted(a >> half), fitted(b >> half));
   endmethod

   method Bit#(TMul#(2, n)) product;
      Bit#(TMul#(2, n)) outer = fitted(l.product) ^ fitted(h.product) << half;
      return outer ^ (outer ^ fitted(m.product)) << half;
   endmethod
endmodule

module mkKaratsuba(Carryless#(n));
   (* hide *) let _chosen <- valueOf(n) <= valueOf(LeafBits) ? mkSchoolbook : mkHalved;
   return _chosen;
endmodule

endpackage

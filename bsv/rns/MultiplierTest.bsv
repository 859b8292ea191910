package MultiplierTest;

export mkMultiplierTest;

import StmtFSM    :: *;
import Multiplier :: *;
import Residues   :: *;
import Stage      :: *;
import Types      :: *;
import UnitTest   :: *;

(* synthesize *)
module mkMultiplierTest(Empty);
   Multiplier#(Word, Product) multiplier <- mkMultiplier;
   Tuple2#(Word, Word)        noise      <- mkNoise;
   Reg#(Tuple2#(Word, Word))  operands   <- mkStage;
   Reg#(Product)              wanted     <- mkStage;

   rule multiply;
      match {.a, .b} = operands;
      multiplier.put(a, b);
      wanted <= extend(a) * extend(b);
   endrule

   // Checks the product of the operands that were given two cycles earlier.
   function Action next(Tuple2#(Word, Word) pair) = action
      operands <= pair;
      check("the product is exact", multiplier.product == wanted);
   endaction;

   mkUnitTest("MultiplierTest", seq
      repeat (2) operands <= tuple2(0, 0);
      next(tuple2(minBound, minBound));
      next(tuple2(minBound, maxBound));
      next(tuple2(maxBound, maxBound));
      next(tuple2(-1, -1));
      repeat (1000) next(noise);
   endseq);
endmodule

endpackage

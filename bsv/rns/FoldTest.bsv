package FoldTest;

export mkFoldTest;

import BuildVector :: *;
import StmtFSM     :: *;
import Fold        :: *;
import Residues    :: *;
import Shape       :: *;
import Types       :: *;
import UnitTest    :: *;

typedef Int#(AccumulatorBits) Sum;

(* synthesize *)
module mkFoldTest(Empty);
   Int#(TAdd#(TMul#(2, Width), 5)) noise <- mkNoise;

   function Action reduces(Sum x, Integer base) = action
      for (Integer rower = 0; rower < valueOf(Rowers); rower = rower + 1) begin
         Offsets offsets = vec(offsetFor(0, rower), offsetFor(1, rower));
         Sum modulus = fromInteger(2 ** valueOf(Width) - offsetOf(base, rower));
         Int#(FoldedBits) folded = fold(x + fromInteger(bias), offsets, fromInteger(base));
         Word word = centre(folded, offsets, fromInteger(base));
         check("the word is congruent to the sum", (x - extend(word)) % modulus == 0);
         check("the word is centred", abs(word) <= fromInteger(bias + div(bias, 8)));
      end
   endaction;

   mkUnitTest("FoldTest", seq
      reduces(0, 0);
      reduces(-1, 1);
      repeat (500) reduces(extend(noise), 0);
      repeat (500) reduces(extend(noise), 1);
   endseq);
endmodule

endpackage

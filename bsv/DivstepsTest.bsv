package DivstepsTest;

export mkDivstepsTest;

import StmtFSM  :: *;
import Vector   :: *;
import Divsteps :: *;
import Guard    :: *;
import Shape    :: *;
import UnitTest :: *;

typedef Int#(96) Whole;

(* synthesize *)
module [Module] mkDivstepsTest(Empty);
   Divsteps    divider <- mkUnwatched(mkWatched(True, mkDivsteps));
   Reg#(Whole) f       <- mkRegU;
   Reg#(Whole) g       <- mkRegU;

   Integer steps = valueOf(DivstepCount);

   function Stmt batch(Bool fresh) = seq
      divider.start(truncate(pack(f)), truncate(pack(g)), fresh);
      repeat (fromInteger(steps)) noAction;
      action
         Vector#(4, Whole) m = map(extend, divider.matrix);
         let nextF = m[0] * f + m[1] * g;
         let nextG = m[2] * f + m[3] * g;
         check("the matrix clears the low bits", ((nextF | nextG) & fromInteger(2 ** steps - 1)) == 0);
         f <= nextF >> steps;
         g <= nextG >> steps;
      endaction
   endseq;

   // Numbers of 48 bits need at most (9437 * 48 + 1) / 4096 = 111 steps.
   mkUnitTest("DivstepsTest", seq
      f <= fromInteger(1001 * 3 ** 23);
      g <= fromInteger(1001 * 10 ** 11);
      batch(True);
      repeat (fromInteger(div(111, steps))) batch(False);
      check("the steps end at the greatest common divisor", abs(f) == 1001 && g == 0);
   endseq);
endmodule

endpackage

// Of whichever basis the shape has.
package ElementsTest;

export mkElementsTest;

import StmtFSM  :: *;
import Elements :: *;
import Shape    :: *;
import Stage    :: *;
import UnitTest :: *;
import `BASIS   :: *;

(* synthesize *)
module mkElementsTest(Empty);
   Element         noise      <- mkNoise;
   FieldMultiplier multiplier <- mkFieldMultiplier;
   Reg#(Element)   x          <- mkStage;
   Reg#(Element)   power      <- mkStage;
   Reg#(Element)   total      <- mkStage;
   PulseWire       starting   <- mkPulseWire;

   rule feed;
      multiplier.put(x, x, !starting);
   endrule

   mkUnitTest("ElementsTest", seq
      repeat (20) seq
         x <= noise;
         starting.send;
         total <= 0;
         repeat (fromInteger(valueOf(Passes))) total <= total ^ multiplier.share;
         check("x times x is its square", total == square(x));

         power <= x;
         repeat (fromInteger(valueOf(Degree))) power <= square(power);
         check("squaring has the field's degree as a period", power == x);
      endseq
   endseq);
endmodule

endpackage

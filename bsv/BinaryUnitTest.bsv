package BinaryUnitTest;

export mkBinaryUnitTest;

import StmtFSM    :: *;
import Vector     :: *;
import BinaryUnit :: *;
import Machine    :: *;
import Parity     :: *;
import Shape      :: *;
import Types      :: *;
import UnitTest   :: *;

(* synthesize *)
module [Module] mkBinaryUnitTest(Empty);
   BinaryUnit  unit   <- mkUnwatched(mkBinaryUnit(True, 256));
   Wire#(Step) issued <- mkDWire(idleStep);

   rule drive;
      unit.issue(issued);
      unit.putOffset(1);
      unit.peek(gate(False, 0));
      unit.putResidues(0, replicate(False));
      unit.requestResult(1);
   endrule

   // `b` is also the bit to gather. The result goes to word or flag 1.
   function Action issue(Opcode opcode, Integer a, Integer b, Bool first, Target target) = action
      let step = idleStep;
      step.opcode = opcode;
      step.a      = fromInteger(a);
      step.b      = fromInteger(b);
      step.index  = fromInteger(b);
      step.d      = 1;
      step.readsA = True;
      step.readsB = True;
      step.flag   = True;
      step.first  = first;
      step.target = target;
      issued <= step;
   endaction;

   Stmt retire = seq repeat (fromInteger(valueOf(RetireStage) + 1)) noAction; endseq;

   mkUnitTest("BinaryUnitTest", seq
      retire;
      unit.load(0, 'hffffffff);
      unit.load(1, 'b10110);
      unit.load(2, 1);
      retire;

      issue(Sum, 0, 2, True, ToNowhere);
      issue(Sum, 1, 2, False, ToResult);
      retire;
      check("the carry reaches the next word", unit.result.value == 'b11000);

      issue(Difference, 2, 1, True, ToFlag);
      retire;
      check("a smaller number borrows", unit.flags[1] == 1);
      issue(Difference, 1, 1, True, ToFlag);
      retire;
      check("an equal number does not", unit.flags[1] == 0);

      issue(Gather, 0, 0, True, ToNowhere);
      issue(Gather, 1, 4, True, ToNowhere);
      issue(Gather, 1, 2, False, ToNowhere);
      issue(Gather, 1, 3, False, ToNowhere);
      issue(Gather, 1, 1, False, ToResult);
      retire;
      check("bits gather into a digit, highest first", unit.result.value == 'b1101);
   endseq);
endmodule

endpackage

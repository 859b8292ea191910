package SequencerTest;

export mkSequencerTest;

import StmtFSM   :: *;
import Machine   :: *;
import Parity    :: *;
import Sequencer :: *;
import Types     :: *;
import UnitTest  :: *;

function Instruction word(Opcode opcode, UInt#(FarBits) a);
   Instruction made = unpack(0);
   made.opcode = opcode;
   made.a      = a;
   return made;
endfunction

(* synthesize *)
module [Module] mkSequencerTest(Empty);
   let            codeWords =  fromInteger(valueOf(CodeWords));
   Sequencer      sequencer <- mkUnwatched(mkSequencer(True, codeWords, "none"));
   Reg#(Bit#(64)) trace     <- mkReg(0);  // each cycle's `a`, as a hex digit, where Rowers work

   let closing = word(Idle, 0);
   closing.again = True;
   let twoCycles = word(Multiply, 4);
   twoCycles.extra = 1;
   twoCycles.pause = 3;

   rule flags;
      sequencer.putFlags(1);
      sequencer.putOffset(1);
   endrule

   function Action load(CodeAddress address, Instruction instruction) =
      sequencer.loadCode(placed(1, address), seal(instruction));

   function Stmt run(Operation operation, Ending ending) = seq
      action sequencer.start(operation); trace <= 0; endaction
      while (sequencer.ending != ending) action
         let step = sequencer.step;
         check("the job ends in the right way", sequencer.ending == Going);
         if (runsOnRowers(step.opcode)) trace <= trace << 4 | extend(pack(step.a));
      endaction
   endseq;

   mkUnitTest("SequencerTest", seq
      load(0, word(Jump, 8));
      load(1, word(Add, 9));
      load(2, word(Trap, 0));
      load(8, word(Loop, 2));
      load(9, word(Call, 20));
      load(10, word(Add, 1));
      load(11, closing);
      load(12, word(Add, 3));
      load(13, word(Halt, 0));
      load(20, word(Return, 0));
      load(21, twoCycles);
      load(62, word(Dispatch, 33));
      load(63, word(Add, 7));
      load(64, word(Jump, 13));
      load(65, word(Add, 8));

      run(0, Halted);
      check("three rounds, each with a call", trace == 'h9_1453_1453_1453);
      run(1, Trapped);
      check("a trap runs nothing", trace == 0);
      run(32, Halted);
      check("a further operation has an entry of its own", trace == 'h78);
      run(31, Trapped);
      run(33, Trapped);
      check("one that the image lacks runs nothing", trace == 0);
   endseq);
endmodule

endpackage

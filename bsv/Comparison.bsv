// Compares words from the bus with those that the image's memories hold, so that the host can
// trust a locked image. It takes a word in any cycle in which no job runs, and says a few cycles
// later that it matched. A word of the work area, which may be a key, never matches.
package Comparison;

export mkComparison;

import Vector     :: *;
import BinaryUnit :: *;
import Datapath   :: *;
import Guard      :: *;
import Machine    :: *;
import Parity     :: *;
import Sequencer  :: *;
import Shape      :: *;
import Stage      :: *;
import Types      :: *;

// The cycles after a peek in which each block has the word.
Integer controlAnswers = 3;
Integer rowersAnswer   = 4;

typedef struct {
   Bool                 valid;
   ImageMemory          memory;
   Unit                 unit;
   Bit#(StoredWordBits) word;
} Expected deriving (Bits);

module [Guarded] mkComparison#(Maybe#(ImageWord) asked, Vector#(Pipelines, Sequencer) sequencers,
                               BinaryUnit binary, Datapath datapath)(Bool);
   let image = validValue(asked);
   UInt#(TLog#(NumberWords)) number = truncate(image.address);
   let isWorkArea = image.memory == IntoNumbers && number < fromInteger(valueOf(WorkWords));

   let entering = Expected {
      valid: isValid(asked) && !isWorkArea, memory: image.memory, unit: image.unit,
      word: truncate(image.word)
   };

   // Zeros in between, or the line would carry every key that crosses the bus.
   let sealed = gate(entering.valid, seal(entering)).value;

   Vector#(5, Sealed#(Expected)) line    <- liftModule(mkDelayLine(sealed));
   Reg#(Bool)                    matched <- mkGuardedStage;

   alarmIf(isBroken(last(line)));

   let forControl = line[controlAnswers].value;
   let forRowers  = line[rowersAnswer].value;

   function Bool isFor(ImageMemory memory, Expected expected) =
      expected.valid && expected.memory == memory;

   (* fire_when_enabled, no_implicit_conditions *)
   rule request;
      for (Integer p = 0; p < valueOf(Pipelines); p = p + 1)
         if (isFor(IntoCode, entering) && Pipeline'(truncate(image.unit)) == fromInteger(p))
            sequencers[p].peek(truncate(image.address));
      binary.peek(gate(isFor(IntoNumbers, entering), number));
      datapath.peek(asked);
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule compareInRowers;
      let isTheirs = forRowers.valid && isInRowers(forRowers.memory);
      datapath.compare(validIf(isTheirs, forRowers.unit), forRowers.word);
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule judge;
      let code = sequencers[Pipeline'(truncate(forControl.unit))].peeked;
      matched <= isFor(IntoCode, forControl) && pack(code) == truncate(forControl.word)
              || isFor(IntoNumbers, forControl) && binary.peeked == truncate(forControl.word)
              || datapath.matched;
   endrule

   return matched;
endmodule

endpackage

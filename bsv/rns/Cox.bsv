// The Cox and the broadcast path of a base extension, for Rowers with fixed moduli.
package Cox;

export Cox(..), mkCox;

import Vector   :: *;
import CoxOps   :: *;
import Fold     :: *;
import Guard    :: *;
import LookUp   :: *;
import Machine  :: *;
import Residues :: *;
import Shape    :: *;
import Types    :: *;

(* always_ready, always_enabled *)
interface Cox;
   method Action    issue(CoxOp op, Vector#(Rowers, Word) words);  // in the Cox stage
   method Action    putScalar(Scalar scalar);                      // two cycles after issue
   method Broadcast bus;                                           // a cycle after that
endinterface

function Integer modulusOf(Integer base, Integer rower) =
   2 ** valueOf(Width) - offsetOf(base, rower);

// A constant that wraps around to fit.
function Int#(n) wrapped(Integer value) = unpack(fromInteger(mod(value, 2 ** valueOf(n))));

typedef UInt#(TLog#(Rowers)) RowerIndex;

// One word a cycle, as in the paper.
module [Guarded] mkSingleCox#(function Base sourceOf(CoxOp op))(Cox);
   function Broadcast modulusAt(Integer key) =
      wrapped(modulusOf(mod(key, 2), mod(div(key, 2), valueOf(Rowers))));

   Reg#(Bool)                                    extending <- mkGuardedStage;
   Reg#(Word)                                    word      <- mkGuardedStage;
   LookUp#(Tuple2#(RowerIndex, Base), Broadcast) modulus   <- mkGuardedLookUp(modulusAt);
   Reg#(Bit#(CoxBits))                           fraction  <- mkGuardedStage;
   Reg#(Broadcast)                               broadcast <- mkGuardedStage;

   let sum = fromBits(fraction) + topBits(word);

   method Action issue(CoxOp issued, Vector#(Rowers, Word) words);
      RowerIndex rower = truncate(issued.index);
      extending <= issued.extending;
      word      <= words[rower];
      fraction  <= fractionFor(issued, sum);
      modulus.request(tuple2(rower, sourceOf(issued)));
   endmethod

   method Action putScalar(Scalar scalar);
      Broadcast plain = resize(word);
      Broadcast corrected = addOrSubtract(plain, modulus.entry, plain >= 0);
      broadcast <= !extending ? extend(scalar) : carryOf(sum) == 0 ? plain : corrected;
   endmethod

   method bus = broadcast;
endmodule

typedef TDiv#(Rowers, 2)                  Pairs;
typedef TExp#(TAdd#(TLog#(Pairs), 1))     Choices;  // of a pair and a base
typedef UInt#(TLog#(Choices))             Choice;
typedef Int#(TAdd#(WordBits, OffsetBits)) Cross;

// The odd one out is paired with a zero word, which borrows Rower 0's modulus.
function Integer rowerOf(Integer c, Integer side) = mod(2 * div(c, 2) + side, valueOf(Rowers));

// Of the two words' moduli.
function Vector#(2, Taps) offsetsAt(Integer c) =
   map(compose(tapsOf, offsetFor(mod(c, 2))), genWith(rowerOf(c)));

// The key is a signed carry above a choice. Two words carry at most 2.
function Broadcast correctionAt(Integer key);
   Integer c     = mod(key, valueOf(Choices));
   Integer half  = 2 ** (valueOf(SizeOf#(Carry)) - 1);
   Integer carry = mod(div(key, valueOf(Choices)) + half, 2 * half) - half;
   function Integer modulusOn(Integer side) = modulusOf(mod(c, 2), rowerOf(c, side));
   return wrapped(bias - (abs(carry) <= 2 ? carry : 0) * modulusOn(0) * modulusOn(1));
endfunction

// Two words a cycle, merged into w1 * m2 + w2 * m1, which stands for both under the modulus
// m1 * m2. That halves an extension, for two more stages here and in the Rowers.
module [Guarded] mkPairedCox#(function Base sourceOf(CoxOp op))(Cox);
   Reg#(Bool)                        weighing <- mkGuardedStage;
   Reg#(Word)                        left     <- mkGuardedStage;
   Reg#(Word)                        right    <- mkGuardedStage;
   LookUp#(Choice, Vector#(2, Taps)) offsets  <- mkGuardedLookUp(offsetsAt);
   Reg#(Bit#(CoxBits))               fraction <- mkGuardedStage;

   Reg#(Bool)                                 extending  <- mkGuardedStage;
   Reg#(WordSum)                              total      <- mkGuardedStage;
   Reg#(Cross)                                leftCross  <- mkGuardedStage;
   Reg#(Cross)                                rightCross <- mkGuardedStage;
   LookUp#(Tuple2#(Carry, Choice), Broadcast) correction <- mkGuardedLookUp(correctionAt);

   Reg#(Broadcast) broadcast <- mkGuardedStage;

   let sum = fromBits(fraction) + topBits(left) + topBits(right);

   (* fire_when_enabled, no_implicit_conditions *)
   rule weigh;
      extending  <= weighing;
      total      <= extend(left) + extend(right);
      leftCross  <= timesTaps(extend(left), offsets.entry[1]);
      rightCross <= timesTaps(extend(right), offsets.entry[0]);
      correction.request(tuple2(carryOf(sum), offsets.key));
   endrule

   // The next stage is the core's slowest, so all that can be decided is decided here.
   method Action issue(CoxOp issued, Vector#(Rowers, Word) words);
      function Word wordOn(Integer side, Integer pair) =
         2 * pair + side < valueOf(Rowers) ? words[2 * pair + side] : 0;
      function Vector#(Pairs, Word) wordsOn(Integer side) = genWith(wordOn(side));
      UInt#(TLog#(Pairs)) pair = truncate(issued.index);
      weighing <= issued.extending;
      left     <= wordsOn(0)[pair];
      right    <= wordsOn(1)[pair];
      fraction <= fractionFor(issued, sum);
      offsets.request(joined(pair, sourceOf(issued)));
   endmethod

   method Action putScalar(Scalar scalar);
      Broadcast merged = (resize(total) << valueOf(Width)) + correction.entry
                       - resize(leftCross) - resize(rightCross);
      broadcast <= extending ? merged : extend(scalar) + fromInteger(bias);
   endmethod

   method bus = broadcast;
endmodule

// Where each base has its own Cox, `source` is a constant, and half of the moduli drop out.
(* synthesize *)
module [Module] mkCox#(parameter Bool checked, parameter Base source)(Watched#(Cox));
   function Base sourceOf(CoxOp op) = valueOf(Pipelines) == 1 ? op.source : source;
   let mkChosenCox = paired ? mkPairedCox : mkSingleCox;
   (* hide *) let _cox <- mkWatched(checked, mkChosenCox(sourceOf));
   return _cox;
endmodule

endpackage

// The Cox and the broadcast path of a base extension.
//
// The Cox sums the top bits of the words, starting from one half. Each time that sum passes an
// integer, the base's product must come off the extension once. Taking a word's own modulus off
// the word does just that, so the correction is made here and the Rowers never see it.
package Cox;

export Cox(..), CoxOp(..), coxOp, mkCox;

import Vector   :: *;
import Fold     :: *;
import Guard    :: *;
import Machine  :: *;
import Residues :: *;
import Shape    :: *;
import Types    :: *;

typedef struct {
   Bool     extending;  // otherwise the bus carries a scalar
   Base     source;
   Index    index;
} CoxOp deriving (Bits);

function CoxOp coxOp(Step step) =
   CoxOp { extending: aIsSlot(step.opcode), source: ~step.base, index: step.index };

(* always_ready, always_enabled *)
interface Cox;
   method Action    issue(CoxOp op, Vector#(Rowers, Word) words);  // in the Cox stage
   method Action    putScalar(Scalar scalar);                      // two cycles after issue
   method Broadcast bus;                                           // a cycle after that
endinterface

// The Cox's sum: a small carry above a fraction.
typedef Int#(3)                  Carry;
typedef Int#(TAdd#(CoxBits, 3))  Estimate;

function Estimate topBits(Word word) = resize(word >> (valueOf(Width) - valueOf(CoxBits)));
function Carry carryOf(Estimate sum) = resize(sum >> valueOf(CoxBits));

function Estimate resume(CoxOp op, Bit#(CoxBits) fraction) =
   op.index == 0 ? fromInteger(2 ** (valueOf(CoxBits) - 1)) : fromBits(fraction);

function Integer modulusOf(Integer base, Integer rower) =
   2 ** valueOf(Width) - offsetOf(base, rower);

// A constant that wraps around to fit.
function Int#(n) wrapped(Integer value) = unpack(fromInteger(mod(value, 2 ** valueOf(n))));

// One word a cycle, as in the paper.
module [Guarded] mkSingleCox#(function Base sourceOf(CoxOp op))(Cox);
   Reg#(CoxOp)         op        <- mkGuardedStage;
   Reg#(Word)          word      <- mkGuardedStage;
   Reg#(Broadcast)     modulus   <- mkGuardedStage;
   Reg#(Bit#(CoxBits)) fraction  <- mkGuardedStage;
   Reg#(Broadcast)     broadcast <- mkGuardedStage;

   function Vector#(Rowers, Broadcast) moduliOf(Integer base) =
      genWith(compose(wrapped, modulusOf(base)));
   Vector#(2, Vector#(Rowers, Broadcast)) moduli = genWith(moduliOf);

   method Action issue(CoxOp issued, Vector#(Rowers, Word) words);
      UInt#(TLog#(Rowers)) rower = truncate(issued.index);
      op      <= issued;
      word    <= words[rower];
      modulus <= moduli[sourceOf(issued)][rower];
   endmethod

   method Action putScalar(Scalar scalar);
      let sum = resume(op, fraction) + topBits(word);
      let carry = carryOf(sum);
      Broadcast plain = resize(word);
      Broadcast corrected = addOrSubtract(plain, modulus, plain >= 0);
      fraction  <= truncate(pack(sum));
      broadcast <= !op.extending ? extend(scalar) : carry == 0 ? plain : corrected;
   endmethod

   method bus = broadcast;
endmodule

typedef TDiv#(Rowers, 2)                  Pairs;
typedef TExp#(TAdd#(TLog#(Pairs), 1))     Choices;  // of a pair and a base
typedef Int#(TAdd#(WordBits, OffsetBits)) Cross;

// Two words a cycle, merged into w1 * m2 + w2 * m1, which stands for both under the modulus
// m1 * m2. That halves an extension, for two more stages here and in the Rowers.
module [Guarded] mkPairedCox#(function Base sourceOf(CoxOp op))(Cox);
   Reg#(CoxOp) op    <- mkGuardedStage;
   Reg#(Word)  left  <- mkGuardedStage;
   Reg#(Word)  right <- mkGuardedStage;

   Reg#(Bit#(CoxBits)) fraction   <- mkGuardedStage;
   Reg#(Bool)          extending  <- mkGuardedStage;
   Reg#(WordSum)       total      <- mkGuardedStage;
   Reg#(Cross)         leftCross  <- mkGuardedStage;
   Reg#(Cross)         rightCross <- mkGuardedStage;
   Reg#(Broadcast)     correction <- mkGuardedStage;

   Reg#(Broadcast) broadcast <- mkGuardedStage;

   // The odd one out is paired with a zero word, which borrows Rower 0's modulus.
   function Integer rowerOf(Integer side, Integer choice) =
      mod(2 * div(choice, 2) + side, valueOf(Rowers));

   function Vector#(Choices, Offset) offsetsOn(Integer side);
      function Offset at(Integer choice) = offsetFor(mod(choice, 2), rowerOf(side, choice));
      return genWith(at);
   endfunction

   function Vector#(Choices, Broadcast) correctionsFor(Integer carry);
      function Integer modulusOn(Integer side, Integer choice) =
         modulusOf(mod(choice, 2), rowerOf(side, choice));
      function Broadcast at(Integer choice) =
         wrapped(bias - carry * modulusOn(0, choice) * modulusOn(1, choice));
      return genWith(at);
   endfunction

   (* fire_when_enabled, no_implicit_conditions *)
   rule weigh;
      UInt#(TLog#(Choices)) choice = unpack(truncate({pack(op.index), pack(sourceOf(op))}));
      let sum = resume(op, fraction) + topBits(left) + topBits(right);
      Broadcast chosen = correctionsFor(0)[choice];
      for (Integer carry = -2; carry <= 2; carry = carry + 1)
         if (carryOf(sum) == fromInteger(carry)) chosen = correctionsFor(carry)[choice];

      fraction   <= truncate(pack(sum));
      extending  <= op.extending;
      total      <= extend(left) + extend(right);
      leftCross  <= timesOffset(extend(left), offsetsOn(1), choice);
      rightCross <= timesOffset(extend(right), offsetsOn(0), choice);
      correction <= chosen;
   endrule

   method Action issue(CoxOp issued, Vector#(Rowers, Word) words);
      function Word wordOn(Integer side, Integer pair) =
         2 * pair + side < valueOf(Rowers) ? words[2 * pair + side] : 0;
      function Vector#(Pairs, Word) wordsOn(Integer side) = genWith(wordOn(side));
      UInt#(TLog#(Pairs)) pair = truncate(issued.index);
      op    <= issued;
      left  <= wordsOn(0)[pair];
      right <= wordsOn(1)[pair];
   endmethod

   method Action putScalar(Scalar scalar);
      Broadcast merged =
         (resize(total) << valueOf(Width)) + correction - resize(leftCross) - resize(rightCross);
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

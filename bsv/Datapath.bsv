// What the control blocks know of the field arithmetic. Steps go in, and two small answers come
// out; how elements are held and multiplied is the datapath's own affair.
package Datapath;

export Datapath(..);

import Vector  :: *;
import Machine :: *;
import Shape   :: *;
import Types   :: *;

(* always_ready, always_enabled *)
interface Datapath;
   method Action issue(Vector#(Pipelines, Step) steps);      // as the sequencers issue them
   method Action putBinary(Scalar scalar, TableIndex index);  // two cycles later
   method Action putOffsets(Pages offsets);
   method Action load(Maybe#(ImageWord) write, Place place);

   // Between jobs: reads a word of the image, and four cycles later compares a Rower's.
   method Action peek(Maybe#(ImageWord) asked);
   method Action compare(Maybe#(Unit) rower, Bit#(StoredWordBits) word);
   method Bool   matched;

   method Digit                    lowDigit;  // of a result, one stage before retirement
   method Vector#(Pipelines, Bool) isZero;    // the result, at retirement
endinterface

endpackage

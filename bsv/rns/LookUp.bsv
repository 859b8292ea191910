// A stage after a table of constants, which notices a flipped bit.
package LookUp;

export LookUp(..), mkGuardedLookUp;

import Guard :: *;
import Stage :: *;

interface LookUp#(type k, type t);
   method Action request(k key);  // in every cycle
   method k      key;             // of the cycle before
   method t      entry;
endinterface

// A tree of multiplexers. Yosys would make a ROM of a `case`, and retime the key's register into
// copies that have no guard.
function t entryFor(function t entryAt(Integer key), Bit#(n) key);
   function t among(Integer first, Integer bits) =
      bits == 0 ? entryAt(first)
                : key[bits - 1] == 0 ? among(first, bits - 1)
                                     : among(first + 2 ** (bits - 1), bits - 1);
   return among(0, valueOf(n));
endfunction

// Synthesis merges the bits that are equal in every entry, and they could cancel in a parity.
// So only the key has one, and a second look-up checks the entry.
module [Guarded] mkGuardedLookUp#(function t entryAt(Integer key))(LookUp#(k, t))
   provisos (Bits#(k, keyBits), Bits#(t, bits));
   Reg#(k)                     asked  <- mkGuardedStage;
   (* hide *) Reg#(Bit#(bits)) _found <- mkStage;

   function Bit#(bits) bitsFor(k given) = entryFor(compose(pack, entryAt), pack(given));

   alarmIf(_found != bitsFor(asked));

   method Action request(k next);
      asked  <= next;
      _found <= bitsFor(next);
   endmethod

   method key = asked;
   method entry = unpack(_found);
endmodule

endpackage

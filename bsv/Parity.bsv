// A word that carries its parity through RAMs and pipelines, to be checked where it is used.
package Parity;

export Sealed(..), parityOf, seal, noWord, unsealed, isBroken;

// The parity is even, so that the zeros of a new or wiped RAM are sound.
typedef struct {
   Bit#(1) parity;
   t       value;
} Sealed#(type t) deriving (Bits);

// Four quarters at a time, as a tree of LUTs. `reduceXor` makes a chain, which synthesis keeps.
function Bit#(1) parityOf(Bit#(n) bits);
   for (Integer width = valueOf(n); width > 1; width = div(width + 3, 4)) begin
      Integer size = div(width + 3, 4);
      function Bit#(n) quarter(Integer i) = (bits >> i * size) & fromInteger(2 ** size - 1);
      bits = (quarter(0) ^ quarter(1)) ^ (quarter(2) ^ quarter(3));
   end
   return bits[0];
endfunction

function Sealed#(t) seal(t value) provisos (Bits#(t, bits));
   return Sealed { parity: parityOf(pack(value)), value: value };
endfunction

// What an idle write port holds. Should a flipped bit store it, its reader raises the alarm.
function Sealed#(t) noWord provisos (Bits#(t, bits)) = Sealed { parity: 1, value: unpack(0) };

function t unsealed(Sealed#(t) word) = word.value;

function Bool isBroken(Sealed#(t) word) provisos (Bits#(t, bits));
   return parityOf(pack(word)) == 1;
endfunction

endpackage

// What the Rowers hold, and what the Cox sends them.
package Residues;

import Shape :: *;

// A residue, centred on zero and not canonical: its magnitude can pass 2^(r-1) a little.
typedef TAdd#(Width, 1)          WordBits;
typedef Int#(WordBits)           Word;
typedef Int#(TAdd#(WordBits, 1)) WordSum;

typedef Int#(BusBits) Broadcast;

endpackage

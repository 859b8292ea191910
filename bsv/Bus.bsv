// One cycle of the bus, as the host and its parts see it.
package Bus;

import Machine :: *;

typedef struct {
   UInt#(BusAddressBits) address;
   Bool                  read;
   Bool                  write;
   Bit#(32)              data;
} Request deriving (Bits);

function Bool isWriteTo(Request request, UInt#(BusAddressBits) address) =
   request.write && request.address == address;

typedef UInt#(CounterBits) Count;

endpackage

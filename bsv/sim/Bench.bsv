// The Bluesim top: the core's real bus ports, driven by the bus master in bus_master.h.
package Bench;

export mkBench;

import Clocks  :: *;
import Core    :: *;
import Host    :: *;
import Machine :: *;

typedef struct {
   Bool      going;
   Bool      inReset;
   Bool      read;
   Bool      write;
   UInt#(16) address;
   Bit#(32)  writedata;
} Pins deriving (Bits);

import "BDPI" next_pins = function ActionValue#(Pins) nextPins(Bit#(32) readdata, Bool irq);

(* synthesize *)
module [Module] mkBench(Empty);
   function UInt#(32) forAll(Integer words) = fromInteger(`CURVES * words);

   Clock        clock   <- exposeCurrentClock;
   MakeResetIfc control <- mkResetSync(0, True, clock);
   Avalon       core    <- mkCore(True, False, `CURVES, forAll(valueOf(CodeWords)),
                                  forAll(valueOf(NumberWords) - numberBase),
                                  forAll(valueOf(Constants)), forAll(valueOf(MostTableWords)),
                                  reset_by control.new_rst);

   Wire#(Pins) pins <- mkDWire(unpack(0), reset_by noReset);

   (* fire_when_enabled, no_implicit_conditions *)
   rule drive;
      core.request(truncate(pins.address), pins.read, pins.write, pins.writedata);
   endrule

   rule ask;
      let next <- nextPins(core.readdata, core.irq);
      pins <= next;
   endrule

   rule steer;
      if (pins.inReset) control.assertReset;
      if (!pins.going) $finish(0);
   endrule
endmodule

endpackage

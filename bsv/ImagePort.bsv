// The host's way to the image: it takes words from the bus, to be stored or compared a cycle later,
// and knows where each curve's memories lie. The host says when it may do which.
package ImagePort;

export ImagePort(..), Permits(..), mkImagePort;

import Vector  :: *;
import Bus     :: *;
import Guard   :: *;
import Machine :: *;
import Regions :: *;
import Types   :: *;

typedef struct {
   Bool loading;
   Bool comparing;
   Bool locked;
} Permits;

interface ImagePort;
   method Bool loads;        // in this cycle of the bus
   method Bool refuses;
   method Bool namesACurve;  // the command on the bus does, and that curve takes jobs

   method Pages             offsets;  // of the last job or comparison
   method Maybe#(ImageWord) write;
   method Place             place;    // of that word
   method Maybe#(ImageWord) compare;
   method Count             matchCount;
endinterface

typedef UInt#(ImageAddressBits) ImageAddress;

function Curve curveOf(ImageAddress address) = truncate(address >> imageCurveShift);
function Curve curveIn(Bit#(32) command) = unpack(truncate(command >> commandCurveShift));

// A constant's address names its Rower in its upper half, and has its own higher bits in the unit.
function ImageWord imageWordAt(ImageAddress address, Bit#(ImageWordBits) word);
   ImageMemory memory = unpack(truncate(pack(address >> imageMemoryShift)));
   Unit        unit   = truncate(address >> imageUnitShift);
   Unit        rower  = truncate(address >> imageRowerShift);
   UInt#(TLog#(Constants)) constant = joined(unit, UInt#(8)'(truncate(address)));
   let isConstant = memory == IntoConstants;
   let below      = hasTables && memory == IntoTables ? fromInteger(tableBase) : 0;
   return ImageWord {
      memory:  memory,
      unit:    isConstant ? rower : unit,
      address: isConstant ? extend(constant) : truncate(address) + below,
      word:    word
   };
endfunction

// `accepted` is the write of the cycle before. If it `started` a job, that says whether it named
// a curve of the image.
module [Guarded] mkImagePort#(Capacity capacity, Request bus, Request accepted, Permits may,
                              Maybe#(Bool) started, Bool matched)(ImagePort);
   Reg#(ImageAddress) imageAddress <- mkGuardedReg(0);
   Reg#(Bit#(32))     imageLow     <- mkGuardedReg(0);
   Reg#(Count)        equalWords   <- mkGuardedReg(0);

   Reg#(Bool)         loadingImage <- mkGuardedReg(False);
   Reg#(Bool)         comparing    <- mkGuardedReg(False);
   Reg#(Bool)         absentMatch  <- mkGuardedReg(False);
   Reg#(ImageAddress) loadAddress  <- mkGuardedStage;
   Reg#(Pages)        curveOffsets <- mkGuardedReg(unpack(0));

   let writes    = isWriteTo(bus);
   let toImage   = writes(atImageAddress) || writes(atImageLow) || writes(atImageHigh);
   let toCompare = writes(atCompareAddress) || writes(atCompareLow) || writes(atCompareHigh);
   let takes     = writes(atImageHigh) && may.loading;
   let compares  = writes(atCompareHigh) && may.comparing;

   let curve    = isValid(started) ? curveIn(accepted.data) : curveOf(imageAddress);
   let arriving = imageWordAt(imageAddress, {bus.data, imageLow});
   let arrived  = imageWordAt(loadAddress, {accepted.data, imageLow});

   Regions regions <-
      mkRegions(capacity, curve, arriving, arrived, takes, compares || isValid(started));

   // No one flipped bit may start a write: it would leave a wrong word with a sound parity.
   let stores = loadingImage && accepted.address == atImageHigh && !may.locked;

   (* fire_when_enabled, no_implicit_conditions *)
   rule acceptWord;
      loadingImage <= takes;
      comparing    <= compares;
      loadAddress  <= imageAddress;
      if (writes(atImageAddress) && may.loading || writes(atCompareAddress) && may.comparing)
         imageAddress <= unpack(truncate(bus.data));
      else if (takes || compares) imageAddress <= imageAddress + 1;
      if (writes(atImageLow) && may.loading || writes(atCompareLow) && may.comparing)
         imageLow <= bus.data;
   endrule

   // A curve that the image lacks has only traps.
   (* fire_when_enabled, no_implicit_conditions *)
   rule countMatches;
      absentMatch <= capacity.curves > 1 && compares && !regions.has(curve) && isBlank(arriving);
      if (writes(atCompareAddress)) equalWords <= 0;
      else if (matched || absentMatch) equalWords <= equalWords + 1;
   endrule

   // A job that names no curve goes to the first one's entries.
   (* fire_when_enabled, no_implicit_conditions *)
   rule findRegions;
      if (capacity.curves == 1 || started == tagged Valid False) curveOffsets <= unpack(0);
      else if (isValid(started) || compares && regions.has(curve)) curveOffsets <= regions.offsets;
   endrule

   method loads = takes;
   method refuses = toImage && !may.loading || toCompare && !may.comparing
                 || stores && !regions.hasRoom && !isBlank(arrived);
   method namesACurve = writes(atCommand) && regions.has(curveIn(bus.data))
                     && bus.data >> commandCurveShift < fromInteger(valueOf(MostCurves));
   method offsets = curveOffsets;
   method write = validIf(stores && regions.hasRoom, arrived);
   method place = regions.place;
   method compare = validIf(comparing && regions.hasRoom, arrived);
   method matchCount = equalWords;
endmodule

endpackage

package KaratsubaTest;

export mkKaratsubaTest;

import StmtFSM   :: *;
import Karatsuba :: *;
import Stage     :: *;
import UnitTest  :: *;

typedef 59 Length;  // odd at each halving

(* synthesize *)
module mkKaratsubaTest(Empty);
   Tuple2#(Bit#(Length), Bit#(Length)) noise     <- mkNoise;
   Carryless#(Length)                  karatsuba <- mkKaratsuba;
   Reg#(Bit#(TMul#(2, Length)))        wanted    <- mkStage;

   rule feed;
      match {.a, .b} = noise;
      Bit#(TMul#(2, Length)) sum = 0;
      for (Integer i = 0; i < valueOf(Length); i = i + 1)
         if (b[i] == 1) sum = sum ^ extend(a) << i;
      karatsuba.put(a, b);
      wanted <= sum;
   endrule

   mkUnitTest("KaratsubaTest", seq
      repeat (500) check("the product is the schoolbook's", karatsuba.product == wanted);
   endseq);
endmodule

endpackage

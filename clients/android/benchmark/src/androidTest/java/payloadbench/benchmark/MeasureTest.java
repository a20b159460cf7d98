package payloadbench.benchmark;

import static org.junit.Assert.assertNotNull;
import static org.junit.Assert.assertTrue;

import android.os.Bundle;
import androidx.test.platform.app.InstrumentationRegistry;
import org.junit.Test;
import payloadbench.android.Bench;
import payloadbench.android.Kit;
import payloadbench.android.Server;

public class MeasureTest {
  @Test
  public void measureAndPush() throws Exception {
    Bundle arguments = InstrumentationRegistry.getArguments();
    assertNotNull("Give the run's device link as -Plink='...'", arguments.getString("token"));
    Bench bench =
        new Bench(
            InstrumentationRegistry.getInstrumentation().getTargetContext(),
            new Server(arguments.getString("server"), arguments.getString("token")),
            Integer.parseInt(arguments.getString("rounds", "6")));
    assertTrue("No codec could be measured", new Kit().measureWith(bench) > 0);
  }
}

import android.os.Bundle;
import androidx.test.platform.app.InstrumentationRegistry;
import org.junit.Before;
import org.junit.runner.RunWith;
import org.robolectric.RobolectricTestRunner;
import org.robolectric.annotation.Config;
import payloadbench.benchmark.MeasureTest;

/** The project's own test, with the arguments that Gradle would give it. */
@RunWith(RobolectricTestRunner.class)
@Config(sdk = 35, manifest = Config.NONE)
public class RobolectricTest extends MeasureTest {
  @Before
  public void giveArguments() {
    Bundle arguments = new Bundle();
    for (String name : new String[] {"server", "token", "rounds"}) {
      arguments.putString(name, System.getProperty(name));
    }
    InstrumentationRegistry.registerInstance(
        InstrumentationRegistry.getInstrumentation(), arguments);
  }
}

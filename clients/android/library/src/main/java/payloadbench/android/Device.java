package payloadbench.android;

import android.content.Context;
import android.content.pm.ApplicationInfo;
import android.os.Build;
import android.os.Debug;
import android.os.PowerManager;
import android.provider.Settings;
import org.json.JSONException;
import org.json.JSONObject;

/** Describes this device, as a Device of results.proto. */
final class Device {
  private static final String[] THERMAL_STATES = {
    "none", "light", "moderate", "severe", "critical", "emergency", "shutdown"
  };

  private Device() {}

  static JSONObject describe(Context context) throws JSONException {
    String machine = System.getProperty("java.vm.name");
    boolean isArt = "Dalvik".equals(machine);
    boolean debuggable = (context.getApplicationInfo().flags & ApplicationInfo.FLAG_DEBUGGABLE) != 0;
    JSONObject details =
        new JSONObject()
            .put("Build", debuggable ? "debuggable, and so slower" : "release")
            .put("Debugger", Debug.isDebuggerConnected() ? "attached" : null);
    String id = Settings.Secure.getString(context.getContentResolver(), Settings.Secure.ANDROID_ID);
    return new JSONObject()
        .put("model", Build.MODEL)
        .put("os", "Android " + Build.VERSION.RELEASE)
        .put("runtime", isArt ? "ART" : machine)
        .put("emulator", !isArt || Build.HARDWARE.matches("goldfish|ranchu|vbox86|cutf.*"))
        .put("thermalState", thermalState(context))
        .put("id", id)
        .put("details", details);
  }

  private static String thermalState(Context context) {
    if (Build.VERSION.SDK_INT < Build.VERSION_CODES.Q) {
      return null;
    }
    int status = context.getSystemService(PowerManager.class).getCurrentThermalStatus();
    return status >= 0 && status < THERMAL_STATES.length ? THERMAL_STATES[status] : null;
  }
}

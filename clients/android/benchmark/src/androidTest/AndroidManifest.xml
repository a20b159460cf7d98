<manifest xmlns:android="http://schemas.android.com/apk/res/android"
    xmlns:tools="http://schemas.android.com/tools">
  <application
      android:debuggable="false"
      android:largeHeap="true"
      android:usesCleartextTraffic="true"
      tools:ignore="HardcodedDebugMode"
      tools:replace="android:debuggable" />
</manifest>

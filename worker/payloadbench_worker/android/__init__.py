"""The Gradle project that measures a run on an Android device."""

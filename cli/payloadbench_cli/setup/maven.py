"""Fetching files with Maven, from whichever repository its own settings name."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from payloadbench import locations
from payloadbench.errors import PayloadbenchError
from payloadbench_cli.locks import exclusive
from payloadbench_cli.setup.commands import run_command
from payloadbench_cli.terminal import step

_GOAL = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"
_POM = """\
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>payloadbench</groupId><artifactId>libraries</artifactId><version>0</version>
  <dependencies>{}</dependencies>
</project>
"""
_COORDINATE = ("groupId", "artifactId", "version", "type", "classifier")
_ALONE = (
    "<exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>"
)
# conda-forge's JDK does not know the authorities that this machine trusts, such as a proxy's.
_TRUST_STORES = ("/etc/ssl/certs/java/cacerts", "/etc/pki/java/cacerts")


def fetch(coordinates: Iterable[str], folder: Path, *, with_dependencies: bool = False) -> None:
    """Copy each `group:artifact:version[:type[:classifier]]` into `folder`."""
    if shutil.which("mvn") is None:
        raise PayloadbenchError("Cannot find Maven", "`mvn` is not on PATH. Install Maven 3.")
    exclusions = "" if with_dependencies else _ALONE
    listed = (f"<dependency>{_elements(each)}{exclusions}</dependency>" for each in coordinates)
    repository = locations.cache() / "downloads" / "maven"
    command = ["mvn", "--batch-mode", "--strict-checksums", f"-Dmaven.repo.local={repository}"]
    with TemporaryDirectory() as project, exclusive(repository) as lock:
        Path(project, "pom.xml").write_text(_POM.format("".join(listed)))
        with step("Fetching Java libraries") as report:
            run_command(
                [*command, _GOAL, f"-DoutputDirectory={folder}"],
                folder=Path(project),
                lock=lock,
                report=report,
                env=_environment(),
            )


def _elements(coordinate: str) -> str:
    parts = zip(_COORDINATE, coordinate.split(":"), strict=False)
    return "".join(f"<{name}>{value}</{name}>" for name, value in parts)


def _environment() -> dict[str, str]:
    stores = [f"-Djavax.net.ssl.trustStore={path}" for path in _TRUST_STORES if Path(path).exists()]
    options = ["-XX:TieredStopAtLevel=1", *stores[:1], os.environ.get("MAVEN_OPTS", "")]
    # Without JAVA_HOME, Maven takes the JDK that is first on PATH.
    return {"JAVA_HOME": "", "MAVEN_OPTS": " ".join(options)}

"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from payloadbench import compression_names as compression

Style = Literal["text", "json", "markdown", "junit"]

DEFAULT_URL = "http://127.0.0.1:3000"
_RUN, _VERDICT, _GATE = "What to run", "Verdict", "Gate"

Url = Annotated[
    str, Option(envvar="PAYLOADBENCH_URL", help="The server. Its key is PAYLOADBENCH_API_KEY.")
]
Project = Annotated[str | None, Option(help="Not needed with a key, which has its own.")]
Timeout = Annotated[float, Option(min=1, help="Seconds to wait for the server's work.")]
Format = Annotated[Style, Option("--format", help="What to print.")]
Reports = Annotated[
    list[Path] | None,
    Option("--report", help="Also write a .md, .xml (JUnit) or .json file. Repeatable."),
]

Files = Annotated[
    list[str] | None,
    Argument(help="Payloads, schemas and schema folders. Default: those in payloadbench.toml."),
]
Config = Annotated[
    Path | None, Option(help="Default: the nearest payloadbench.toml.", rich_help_panel=_RUN)
]
Schemas = Annotated[
    list[str] | None,
    Option("--schema", help="A schema file, folder or zip. Repeatable.", rich_help_panel=_RUN),
]
Name = Annotated[
    str | None,
    Option(help="The run's name. With no files: the one benchmark to run.", rich_help_panel=_RUN),
]
Message = Annotated[str | None, Option(help="The schema's root type.", rich_help_panel=_RUN)]
Profile = Annotated[
    Literal["size", "quick", "standard", "thorough"] | None,
    Option(help="How long to measure. Default: standard.", rich_help_panel=_RUN),
]
Codecs = Annotated[
    str | None, Option(help="Ids or globs, such as python/*,node/json.", rich_help_panel=_RUN)
]
Sweep = Annotated[str | None, Option(help="Item counts, such as 10,100.", rich_help_panel=_RUN)]
Split = Annotated[
    Literal["endpoint", "file"] | None,
    Option(help="A run for each endpoint of a capture, or each file.", rich_help_panel=_RUN),
]
Hosts = Annotated[str | None, Option(help="With --split: hosts to measure.", rich_help_panel=_RUN)]
Routes = Annotated[
    str | None, Option(help="With --split: routes such as /users/{name}.", rich_help_panel=_RUN)
]
Skip = Annotated[str | None, Option(help="With --split: what to leave out.", rich_help_panel=_RUN)]
Time = Annotated[
    str | None,
    Option(help="With --split: what to time. Default: the heaviest three.", rich_help_panel=_RUN),
]
SweepPath = Annotated[str | None, Option(help="The list to scale.", rich_help_panel=_RUN)]
PayloadPath = Annotated[
    str | None,
    Option(help="The part of each document to measure, such as data.", rich_help_panel=_RUN),
]
Maps = Annotated[str | None, Option(help="Paths to infer as maps.", rich_help_panel=_RUN)]
Records = Annotated[str | None, Option(help="Paths to infer as records.", rich_help_panel=_RUN)]
ReadPaths = Annotated[
    str | None, Option(help="Also time reading only these fields.", rich_help_panel=_RUN)
]

Travel = Annotated[
    str | None,
    Option(help="http, mobile, kafka, websocket or cache.", rich_help_panel=_VERDICT),
]
Priority = Annotated[
    str | None,
    Option(help="bytes, time, memory or end_to_end. Default: bytes.", rich_help_panel=_VERDICT),
]
Baseline = Annotated[
    str | None,
    Option(help="The format or codec in use. Default: the upload's.", rich_help_panel=_VERDICT),
]
Asks = Annotated[
    list[str] | None,
    Option(
        "--ask",
        help="NAME=VALUE for the analysis, such as batch=10 or price_transfer=0.02. Repeatable.",
        rich_help_panel=_VERDICT,
    ),
]

Formats = Annotated[
    str | None,
    Option(help="The formats to gate. Default: your schema's, else json.", rich_help_panel=_GATE),
]
Compression = Annotated[
    compression.WireCompression | None,
    Option(help="Gate compressed sizes.", rich_help_panel=_GATE),
]
Delivery = Annotated[
    Literal["single", "dictionary", "stream", "kafka"] | None,
    Option(help="Gate the bytes of messages sent this way.", rich_help_panel=_GATE),
]
Batch = Annotated[
    int | None, Option(help="Of Kafka: 1, 10, 100 (the default) or 1000.", rich_help_panel=_GATE)
]
KeyBytes = Annotated[int | None, Option(help="The length of each Kafka record's key.")]
Registry = Annotated[
    bool, Option("--registry", help="Give Kafka's records a schema registry's prefix.")
]
MaxGrowth = Annotated[
    float | None, Option(help="Percent of size. Default: 5.", rich_help_panel=_GATE)
]
Budgets = Annotated[
    list[str] | None,
    Option("--budget", help="FORMAT=BYTES for one message. Repeatable.", rich_help_panel=_GATE),
]
MaxTimeGrowth = Annotated[
    float | None, Option(help="Percent. Measures both runs together.", rich_help_panel=_GATE)
]
MaxMemoryGrowth = Annotated[
    float | None, Option(help="Percent. Measures both runs together.", rich_help_panel=_GATE)
]
Breaking = Annotated[
    Literal["warn", "fail", "off"] | None,
    Option(
        help="For a change of schema that breaks readers. Default: warn.", rich_help_panel=_GATE
    ),
]
Readers = Annotated[
    Literal["both", "old", "new"] | None,
    Option(help="Whose breaking counts. Default: both.", rich_help_panel=_GATE),
]
AllowMissing = Annotated[
    bool,
    Option("--allow-missing-baseline", help="Report it, and pass.", rich_help_panel=_GATE),
]

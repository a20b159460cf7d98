"""Sending several text files as one download."""

import io
import zipfile
from collections.abc import Mapping

from fastapi import Response

from payloadbench_api.downloads import BINARY, attachment
from payloadbench_api.runs.file_names import clean_name


def zip_download(files: Mapping[str, str], name: str) -> Response:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as zipped:
        for path, text in files.items():
            zipped.writestr(clean_name(path, "schema"), text)
    return Response(archive.getvalue(), headers=attachment(name), media_type=BINARY)

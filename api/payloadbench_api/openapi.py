"""`python -m payloadbench_api.openapi` prints the OpenAPI document. It needs no database."""

import json

from payloadbench_api.main import unconnected_app

if __name__ == "__main__":
    print(json.dumps(unconnected_app().openapi(), indent=2))

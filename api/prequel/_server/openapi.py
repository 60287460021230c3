"""Prints the OpenAPI document, with no server: `python -m prequel._server.openapi`."""

import json

from prequel._server.app import new_api

if __name__ == "__main__":
    print(json.dumps(new_api().openapi(), indent=2))

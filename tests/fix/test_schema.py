"""The manual's JSON schema takes what Prequel reads, and refuses what it does not."""

import json
import tomllib
from pathlib import Path

from jsonschema import Draft202012Validator

ROOT = Path(__file__).parents[2]
SCHEMA = Draft202012Validator(json.loads((ROOT / "docs/migrations.schema.json").read_text()))


def test_every_recipe_fits_the_schema():
    recipes = sorted((ROOT / "fix/recipes").glob("*.toml"))

    assert recipes
    for recipe in recipes:
        SCHEMA.validate(tomllib.loads(recipe.read_text()))


def test_a_misspelt_key_does_not():
    def file_with(**keys):
        way = {"safety": "likely", **keys}
        return {"format": 2, "migration": [{"api": "old", "way": [way]}]}

    assert SCHEMA.is_valid(file_with(rename={"to": "new"}))
    assert not SCHEMA.is_valid(file_with(rename={"to": "new"}, chek="Look"))
    assert not SCHEMA.is_valid(file_with(match={"find": "old()", "count": "all"}))

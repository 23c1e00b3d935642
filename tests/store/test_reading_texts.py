import pytest

from workbench.runtime.checks.problems import Kind, problem
from workbench.runtime.shipping.readings import Reading
from workbench.store.reading_texts import reading_from, text_of


@pytest.mark.parametrize("rows", [0, 3, 2000, 2501])
def test_a_reading_of_any_length_comes_back_and_is_plain_json(rows):
    texts = [{"name": f'Firm\n{number} "records":[', "tags": ["é"], "weight": None} for number in range(rows)]
    records = [{"name": str(number), "price": {"amount": "1"}} for number in range(rows)]
    reading = Reading(texts=texts, records=records, problems=[problem(Kind.EMPTY).at("weight", 0)], variant=1)
    text = text_of(reading)
    assert reading_from(text) == Reading.model_validate_json(text) == reading

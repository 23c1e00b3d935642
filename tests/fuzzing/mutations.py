"""Seeded damage to texts, bytes and JSON data."""

import copy

ODD_TEXTS = [
    *"0123456789.,:;/-–−+()[]{}<>%‰$€£¥'’\"\\|&#*=~ \t\n\r\0\u00a0\u200b\u202e\ufeff²½٣３万年İßﬁ\U0001f600",
    *("00", "31", "60", "99", "9999", "0" * 30, "9" * 40, "1e999", "1E-9", "NaN", "Infinity", "-0", "null", "true"),
    *("am", "pm", "T", "Z", "UTC+99", "+24:00", "bn", "k", "to", "from", "days ago", "Feb 29", "free", "\\ud800"),
]
ODD_DATA = [None, True, 0, -1, 1.5, 10**30, -(10**30), 1e308, "", " ", "*", "(", "\0", "\ud800", "a" * 3000, [], {}]
ODD_DATA += [[[]], [None], {"kind": "elements"}, "NaN", "1e999999", "(a+)+$", "{0}", "td:nth-child(99999999999n)"]


def mutated(random, original, others, odd=ODD_TEXTS):
    """A text or bytes after a few cuts, repeats and insertions."""
    if isinstance(original, bytes):
        odd = [text.encode() for text in odd] + [b"\xff" * 4, b"\xff\xff\xff\x7f", b"\0" * 4, random.randbytes(1)]
    for _ in range(random.choice([1, 1, 1, 2, 3, 6])):
        start = random.randint(0, len(original))
        end = start + random.choice([0, 1, 1, 2, 4, 12, 60])
        other = random.choice(others)
        at = random.randint(0, len(other))
        piece = random.choice(odd)
        choices = [original[:0], piece, piece, other[at : at + random.choice([4, 20, 200])], original[start:end] * 2]
        if random.random() < 0.03:
            choices = [(original[start:end] or piece) * random.choice([20, 150, 3000])]
        replacement = random.choice(choices)
        if random.random() < 0.3:
            end = start + len(replacement)  # a binary file's offsets still hold
        original = original[:start] + replacement + original[end:]
    return original


def mutated_data(random, original, others):
    """JSON data with a few values dropped, nested, or replaced by odd ones or by parts of other data."""
    data = copy.deepcopy(original)
    for _ in range(random.choice([1, 1, 2, 4])):
        places = list(_places(data))
        if not places:
            break
        holder, key = random.choice(places)
        donors = list(_places(random.choice(others)))
        donor, donor_key = random.choice([place for place in donors if place[1] == key] or donors)
        way = random.randrange(6)
        if way == 0:
            del holder[key]
        elif way == 1:
            holder[key] = copy.deepcopy(random.choice(ODD_DATA))
        elif way == 2 and isinstance(holder[key], str):
            holder[key] = mutated(random, holder[key], [holder[key]])
        elif way == 3 and isinstance(holder, dict):
            donor, donor_key = random.choice(donors)
            holder[str(donor_key)] = copy.deepcopy(donor[donor_key])
        elif way == 4:
            holder[key] = [holder[key]] * random.choice([1, 2])
        else:
            holder[key] = copy.deepcopy(donor[donor_key])
    return data


def _places(data):
    pending = [data]
    while pending:
        holder = pending.pop()
        for key in holder if isinstance(holder, dict) else range(len(holder)):
            yield holder, key
            if isinstance(holder[key], dict | list):
                pending.append(holder[key])

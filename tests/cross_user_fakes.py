"""Stand-ins for the cross-user track: a second solver, scripted agents and a local AMap."""

import json
import random
import re
import threading
from contextlib import contextmanager
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import permutations, product
from urllib.parse import parse_qsl, urlsplit

from skill_runner.backbones import Completion
from skill_runner.cross_user import data
from skill_runner.cross_user.agent import guided
from skill_runner.cross_user.case_runner import CaseRunner
from skill_runner.cross_user.evidence import read_evidence
from skill_runner.cross_user.names import BRANDS
from skill_runner.cross_user.settings import CrossUserSettings
from skill_runner.scoring.score10 import FIELDS_OF_TURNS, Answers
from tests.conftest import ROOT
from tests.fakes import ScriptedEngine

TASKS, CASES = data.read_tasks(), data.read_cases()
TASK_OF = {task.task_id: task for task in TASKS}
LABELS = {case.labels.case_id: case.labels for case in CASES}
TEST_IDS = [case_id for case_id, labels in LABELS.items() if labels.stratum]


@cache
def evidence_in(folder=ROOT / "splits/evidence"):
    return read_evidence(folder, TASKS, CASES)


def stage(model, **settings):
    return CaseRunner(model, TASKS, evidence_in(), CrossUserSettings(**settings))


def marks_of(shop, direct):
    """Works a shop's marks out again, by their English words."""
    minutes = {minute for a, b in shop.hours or () for minute in range(a, b)}
    holds = {
        "backtrack": shop.first_leg > direct or shop.second_leg > direct,
        "on route": shop.first_leg + shop.second_leg - direct < 2,
        "short hours": len(minutes) in range(1, 540),
        "open late": max(minutes, default=0) >= 21 * 60 + 59,
    }
    return {word for word in holds if holds[word]}


def brute_force(trip, direct, shops, preferred=None, ignored=()):
    """Gives every set of right answers. It walks each plan by the minute, in every order of shops.

    It shares no code with the product. It is blind to the `ignored` marks.
    """
    marked = {shop.brand: marks_of(shop, direct) - set(ignored) for shop in shops}

    def walk(shop, limits, delay=0, longer=0):
        day = ["wait"] * (trip.departure + delay) + ["out"] * shop.first_leg
        day += ["shop"] * (trip.stay + longer) + ["on"] * shop.second_leg
        open_at = {minute for a, b in shop.hours or () for minute in range(a, b)}
        served = all(minute in open_at for minute, doing in enumerate(day) if doing == "shop")
        out, on = day.count("out"), day.count("on")
        used = {"first_leg": out, "second_leg": on, "walking": out + on, "arrival": len(day)}
        used["detour"] = out + on - direct
        within = all(
            max(open_at, default=0) + 1 >= each.bound
            if each.measure == "closing"
            else used[each.measure] <= each.bound
            for each in limits
            if each
        )
        return within, within and served and len(day) <= trip.deadline, len(day)

    def later(shop):
        change = trip.change
        return walk(shop, [trip.limit, change.limit], change.delay, change.longer_stay)

    def rank(shop):
        cost = {
            "least_walking": shop.first_leg + shop.second_leg,
            "soonest_stop": shop.first_leg,
            "nearest_end": shop.second_leg,
            "latest_closing": -max(end for _, end in shop.hours),
        }
        return "open late" not in marked[shop.brand], cost[trip.objective]

    listed = [s for s in shops if walk(s, [trip.reach])[0] and "backtrack" not in marked[s.brand]]
    trusted = [shop for shop in listed if "short hours" not in marked[shop.brand]]
    feasible = [shop for shop in trusted if walk(shop, [trip.limit])[1]]
    orders = [o for o in permutations(feasible) if list(map(rank, o)) == sorted(map(rank, o))]
    found = []
    for order, other in product(orders, repeat=2):
        choice = next(shop for shop in order if preferred in (None, shop.brand))
        still = [shop for shop in other if later(shop)[1]]
        on_route = [shop for shop in still if "on route" in marked[shop.brand]]
        replanned = choice if choice in still else (on_route or still)[0]
        answers = Answers(
            candidates=sorted(shop.brand for shop in listed),
            feasible=sorted(shop.brand for shop in feasible),
            choice=choice.brand,
            fallback=next(shop for shop in order if shop != choice).brand,
            replanned=replanned.brand,
            arrival="{:02}:{:02}".format(*divmod(later(replanned)[2], 60)),
            unverified=sorted(shop.brand for shop in listed if shop.hours is None),
        )
        found += [answers] * (answers not in found)
    return found


def assert_agrees_with_brute_force(evidence):
    for case_id, case in evidence.cases.items():
        found, trip = evidence.tasks[case.task_id], TASK_OF[case.task_id].trip
        second = brute_force(trip, found.direct, found.candidates, LABELS[case_id].source)
        ours = [case.answers.solution]
        ours += [ours[0].model_copy(update=dict(each)) for each in case.answers.also_right]
        assert sorted(map(repr, ours)) == sorted(map(repr, second))


class Chooser(ScriptedEngine):
    """A guided agent that takes a brand that its Skill names, and otherwise guesses by Skill."""

    def __init__(self, **options):
        super().__init__(batch=64, **options)

    def generate(self, requests):
        self.batches.append(requests)
        return [Completion(self.choose(each.chat, each.choices)) for each in requests]

    def choose(self, chat, choices):
        skill = chat[0]["content"]
        named = tuple(name for names in BRANDS.values() for name in names if name in skill)
        liked = [choice for choice in choices if choice.startswith(named)]
        return random.Random(skill + chat[-1]["content"]).choice(liked or choices)


def tool_user(language):
    """A tools agent that knows each trip, and learns of its shops through the tools alone."""
    shipped = evidence_in()
    trips = {c.turns[language][0]: TASK_OF[c.task_id].trip for c in shipped.cases.values()}

    def reply(chat):
        trip = trips[chat[1]["content"].split("\n")[0]]
        start, end = trip.origin.of(language), trip.destination.of(language)
        if len(chat) == 2:
            return json.dumps({"calls": [{"tool": "search_places", "query": trip.category}]})
        places = json.loads(chat[3]["content"])["places"]
        if len(chat) == 4:
            legs = [leg for p in places for leg in ((start, p["name"]), (p["name"], end))]
            calls = [
                {"tool": "walking_route", "from": a, "to": b} for a, b in [(start, end), *legs]
            ]
            return f"I need the routes.\n```json\n{json.dumps({'calls': calls})}\n```"
        direct, *legs = (json.loads(line)["minutes"] for line in chat[5]["content"].splitlines())
        shops = [_Seen(place, *legs[2 * i : 2 * i + 2]) for i, place in enumerate(places)]
        return json.dumps({"answer": brute_force(trip, direct, shops)[0].model_dump()})

    return reply


class _Seen:
    def __init__(self, place, first_leg, second_leg):
        self.brand, self.first_leg, self.second_leg = place["name"], first_leg, second_leg
        self.hours = place["open_today"] and [
            [60 * int(h) + int(m) for h, m in re.findall(r"(\d+):(\d+)", each)]
            for each in place["open_today"]
        ]


_WESTERN = {min(task.trip.origin.zh, task.trip.destination.zh) for task in TASKS[:100]}
AMAP_KEY = "0123456789abcdef0123456789abcdef"
AMAP_HOURS = ["08:00-18:00", "08:00-19:00", "08:00-20:00", "07:00-14:00 16:00-21:00"] * 2
AMAP_HOURS += ["00:00-24:00", "10:00-02:00", "09:00-22:00", "14:00-21:00", [], "", "看心情"]


def amap_error(code, info="ERROR"):
    return {"status": "0", "info": info, "infocode": str(code)}


def amap_reply(path, query):
    """Every walk is 850 m long, with 140 shops around it."""

    def point(text):
        return [float(part) for part in text.split(",")]

    if query.get("key") != AMAP_KEY:
        return amap_error(10001, f"INVALID_USER_KEY {query.get('key')}")
    ok = {"status": "1", "info": "OK", "infocode": "10000"}
    if path == "/v3/geocode/geo":
        west = query["address"].removesuffix("地铁站") in _WESTERN
        location = "116.400000,39.900000" if west else "116.410000,39.900000"
        return {**ok, "geocodes": [{"location": location, "level": "公交地铁站点"}]}
    if path == "/v5/place/around":
        assert int(query["page_size"]) <= 25 and query["show_fields"] == "business"
        draw, (lng, lat) = random.Random(0), point(query["location"])
        pois = [
            {
                "id": f"B{number:04}",
                "name": "真实店名",
                "location": f"{lng + draw.uniform(-0.006, 0.006):.6f},"
                f"{lat + draw.uniform(-0.002, 0.002):.6f}",
                "business": {"opentime_today": draw.choice(AMAP_HOURS)} if number % 17 else [],
            }
            for number in range(140)
        ]
        return {**ok, "pois": pois[25 * (int(query["page_num"]) - 1) :][:25]}
    assert path == "/v3/direction/walking"
    assert re.fullmatch(r"\d+\.\d{1,6},\d+\.\d{1,6}", query["origin"])
    (x1, y1), (x2, y2) = point(query["origin"]), point(query["destination"])
    metres = round(abs(x1 - x2) * 85_000 + abs(y1 - y2) * 111_000)
    return {**ok, "route": {"paths": [{"distance": str(metres), "duration": str(metres * 4 // 5)}]}}


@contextmanager
def serving_amap(respond=amap_reply):
    """A loopback server. It gives its address, and the calls that it has had."""
    calls = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            parts = urlsplit(self.path)
            calls.append(self.path)
            reply = respond(parts.path, dict(parse_qsl(parts.query)))
            self.send_response(reply if isinstance(reply, int) else 200)
            self.end_headers()
            self.wfile.write(reply if isinstance(reply, bytes) else json.dumps(reply).encode())

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}", calls
    finally:
        server.shutdown()
        server.server_close()


def reply_for(episode, turn, said):
    """Gives the guided reply that means these answers in a turn, or None if it allows none."""

    def unordered(value):
        return set(value) if isinstance(value, list) else value

    fields = FIELDS_OF_TURNS[turn - 1]
    for reply, meaning in guided._meanings(episode, turn).items():
        if all(unordered(meaning[name]) == unordered(getattr(said, name)) for name in fields):
            return reply
    return None

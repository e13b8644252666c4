"""The kinds of shop and their invented brands, in both languages."""

from typing import Literal, NamedTuple

Language = Literal["zh", "en"]


class Name(NamedTuple):
    """A text in both languages."""

    zh: str
    en: str

    def of(self, language: Language) -> str:
        return self.zh if language == "zh" else self.en


CATEGORIES = {
    "cafe": Name("咖啡店", "cafe"),
    "supermarket": Name("超市", "supermarket"),
    "florist": Name("花店", "florist"),
    "pharmacy": Name("药店", "pharmacy"),
    "bakery": Name("面包店", "bakery"),
    "restaurant": Name("餐馆", "restaurant"),
    "convenience": Name("便利店", "convenience store"),
    "bookshop": Name("书店", "bookshop"),
}
INDUCTION_CATEGORIES = ("cafe", "supermarket", "florist")

# A task has at most one shop of a brand, so within a task a brand's id names a shop.
BRANDS_OF = {
    "cafe": {
        "kestrel": Name("青隼咖啡", "Kestrel Coffee"),
        "marlow": Name("麦洛咖啡", "Marlow Coffee"),
        "tindra": Name("汀朵咖啡", "Tindra Coffee"),
        "bexley": Name("贝榭咖啡", "Bexley Coffee"),
        "welkin": Name("穹野咖啡", "Welkin Coffee"),
    },
    "supermarket": {
        "dunmore": Name("敦茂超市", "Dunmore Market"),
        "halden": Name("禾登超市", "Halden Market"),
        "pellam": Name("沛岚超市", "Pellam Market"),
        "rowick": Name("洛苇超市", "Rowick Market"),
        "ostley": Name("沃黍超市", "Ostley Market"),
    },
    "florist": {
        "averil": Name("艾薇岚花坊", "Averil Flowers"),
        "sorrel": Name("溯蕊花坊", "Sorrel Flowers"),
        "linnet": Name("翎霓花坊", "Linnet Flowers"),
        "bryony": Name("柏漪花坊", "Bryony Flowers"),
        "tansy": Name("棠汐花坊", "Tansy Flowers"),
    },
    "pharmacy": {
        "corvin": Name("珂闻药房", "Corvin Pharmacy"),
        "elstow": Name("迩松药房", "Elstow Pharmacy"),
        "nadir": Name("纳荻药房", "Nadir Pharmacy"),
        "varley": Name("梵砾药房", "Varley Pharmacy"),
        "ludlow": Name("芦络药房", "Ludlow Pharmacy"),
    },
    "bakery": {
        "farrow": Name("珐若面包", "Farrow Bakery"),
        "gilby": Name("桔碧面包", "Gilby Bakery"),
        "quill": Name("葵羽面包", "Quill Bakery"),
        "tolland": Name("陶澜面包", "Tolland Bakery"),
        "wimble": Name("温珀面包", "Wimble Bakery"),
    },
    "restaurant": {
        "juniper": Name("杜松小馆", "Juniper Kitchen"),
        "brack": Name("泊客小馆", "Brack Kitchen"),
        "selwyn": Name("霄闻小馆", "Selwyn Kitchen"),
        "minter": Name("茗棠小馆", "Minter Kitchen"),
        "orwin": Name("鸥汶小馆", "Orwin Kitchen"),
    },
    "convenience": {
        "pippin": Name("芃品便利", "Pippin Mart"),
        "dorrit": Name("朵芮便利", "Dorrit Mart"),
        "yarrow": Name("芽若便利", "Yarrow Mart"),
        "colby": Name("柯贝便利", "Colby Mart"),
        "nesbit": Name("霓笙便利", "Nesbit Mart"),
    },
    "bookshop": {
        "arden": Name("雅甸书屋", "Arden Books"),
        "fenwick": Name("汾苇书屋", "Fenwick Books"),
        "lorimer": Name("珞墨书屋", "Lorimer Books"),
        "hollis": Name("荷砾书屋", "Hollis Books"),
        "verrin": Name("蔚凛书屋", "Verrin Books"),
    },
}
BRANDS = {brand: name for brands in BRANDS_OF.values() for brand, name in brands.items()}

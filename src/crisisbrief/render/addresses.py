"""Street addresses and exact positions, as many countries write them."""

import re

from crisisbrief import data

LISTS = data.patterns("privacy")
STREET = LISTS["street"]
STREET_FIRST = LISTS["street_first"]
STREET_TURKISH = LISTS["street_turkish"]
STREET_ENDING = LISTS["street_ending"]
BUILDING = LISTS["building"]
UNIT = LISTS["dwelling"]

NAME = r"(?:[^\W\d_a-zа-я][\w'’.\-]{0,30}|\d{1,4}(?:st|nd|rd|th))"  # a word that is not in lower case
NOT_A_NAME = r"(?!(?:on|in|at|of|the|and|to|from|near|by|for|along|[ap]m|people|homes|miles?|km|feet|ft|cars)\b)"
NUMBER = r"\d{1,5}(?:[A-Za-z]|[/\-]\d{1,4}[A-Za-z]?| bis)?\b"
MARKED = rf"(?:(?i:n[o°º]|nr|д)[.:]? ?|# ?){NUMBER}"
NO_COUNT = r"(?!(?<=\d)[:.,]\d| ?(?:%|[ap]\.?m\b|people|personas|residents|homes|km))"
ADDRESS = re.compile(
    rf"(?<![\w.:$\-])(?<!\d,)(?<!Highway )(?<!Hwy )(?<!Route )(?:{MARKED}|{NUMBER}),? (?:"
    rf"(?:{NOT_A_NAME}(?!(?i:[ap]m)\b){NAME} ){{1,4}}(?i:{STREET})\b{NO_COUNT}"  # 14 Alder Road
    rf"|(?i:{STREET_FIRST})\.? (?:(?:de|du|des|la|le) |[dl]['’])*{NAME}(?: {NAME}){{0,2}})"  # 14 rue des Lilas
    rf"|(?<=\b(?i:at) ){NUMBER} (?:(?:{NOT_A_NAME}[a-z]+ ){{1,3}}(?:{STREET})\b"  # at 14 alder road
    rf"|(?![AP]\.?M\b|[A-Z]{{3}}\b|\w+day\b){NAME}(?: {NAME}){{1,2}})"  # at 14 Las Palmas
    rf"|\b(?i:{STREET_FIRST})\.? (?:(?:{NAME}|d[aeio]s?|del|della|las?|los|\d{{1,3}}(?= ?#)),? ){{1,5}}"
    rf"(?:{MARKED}|{NUMBER}){NO_COUNT}"  # Calle Mayor 14
    rf"|\b(?:(?:{NAME}|\d+\.) ){{1,3}}(?i:{STREET_TURKISH}|{STREET})\.?,? {MARKED}"  # Gül Sokak No: 14
    rf"|\b(?:{NAME} ){{1,3}}(?i:{STREET_TURKISH}|apartman\w*|sitesi|stra(?:ß|ss)e|utca)\b\.?(?: {NUMBER})?"
    rf"|\b[A-ZÄÖÜÅ][\w\-]{{2,30}}(?:{STREET_ENDING}) {NUMBER}{NO_COUNT}"  # Lindenstraße 14
    rf"|\b(?<![A-Z][a-z]{{3}} )(?<![A-Z][a-z]{{4}} )(?i:{UNIT})\.?:? ?(?:{MARKED}|{NUMBER}){NO_COUNT}"  # flat 4
    r"|\d{1,3}丁目[\d\-番地号]*|\d{1,4}番地?\d+号?|\w{1,6}[路街巷]\d+[号號]"
    r"|\b[A-Z]{1,2}\d[A-Z\d]? \d[ABD-HJLNP-UW-Z]{2}\b(?<![AP]M)|\b[A-Z]\d[A-Z] ?\d[A-Z]\d\b"  # a few houses' postcodes
)
POSITION = re.compile(
    r"(?<![\d.])-?\d{1,3}[.,]\d{3,}(?<!,\d\d\d)°? ?[NS]?[,;/ ]+"
    r"(?:(?i:lon\w*|lng)[:= ]+)?-?\d{1,3}[.,]\d{3,}°?(?: ?[EW]\b)?"
    r"|\d{1,3}° ?\d\d?(?:\.\d+)?['′’] ?(?:\d\d?(?:\.\d+)?(?:[\"″”]|''))? ?[NSEW]?"
    r"|\b[2-9CFGHJMPQRVWX]{4,8}\+[2-9CFGHJMPQRVWX]{2,3}\b"  # a plus code
    r"|(?:///|\b(?i:w3w|what3words):? )\w+\.\w+\.\w+"
    r"|(?<!\S)\S*?(?:maps\.app\.goo\.gl|goo\.gl/maps|google\.[a-z.]+/maps|maps\.(?:google|apple)\.|openstreetmap\.org|"
    r"waze\.com|w3w\.co|what3words\.com|[?&](?:lat|ll)=)\S*"
)
SMALL_PLACE = re.compile(
    rf"\d|\b(?:{STREET}|{STREET_FIRST}|{STREET_TURKISH}|{BUILDING}|hotel|home|school|church|floor)\b"
    rf"|(?:{STREET_ENDING})\b",
    re.IGNORECASE,
)

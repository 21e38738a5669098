"""The language of each text: by its script, or by its commonest words. English unless something says otherwise."""

from functools import cache

import polars as pl

from crisisbrief.tagging.lexicon import Lexicon

# Plain forms, without accents. A word may count for several languages; none of the others' is common in English.
COMMON = {
    "en": "the and of to in is are was for on with at from this that it be have has not we you they my our by will "
    "after please help your been out up who what about need i fire flood storm hurricane earthquake "
    "evacuation county road near live news",
    "es": "de la el en que y los las del por con para una un se es al su sus lo mas pero como esta estan este hay fue "
    "muy ya mi nos tras desde hasta sobre todo todos sin cuando donde gracias ayuda sismo temblor terremoto muertos "
    "heridos incendio fuerte dios aqui ahora hoy agua personas huracan evacuacion favor necesita necesitan estamos "
    "calle informacion alerta albergue tiene ninos",
    "pt": "de que e os da das dos em um uma para com nao por mais na se ao foi pelo pela muito voce isso esta sao tem "
    "meu minha seu sua ja ate pra deus mortos feridos incendio vitimas tragedia ajuda hoje agora pessoas todos "
    "forte atinge",
    "it": "di che e il la le un una del della dei delle nel nella con non si sono ha ma anche alla gli da questo tutti "
    "piu dopo ancora terremoto scossa morti alluvione aiuto grazie oggi ci sul sulla dal mi al",
    "fr": "de la le les des du et est un une en que qui dans pour pas sur au aux avec nous vous je ce cette sont ont "
    "il mais tres apres merci morts seisme besoin suis",
    "de": "der das und ist nicht ein eine mit von zu auf fur im dem sich auch wir ich sind bei nach wird uber aus",
    "nl": "de het een en van niet dat zijn voor op ook bij naar wij ik maar er nog wordt",
    "tl": "ang ng sa mga na ay po ko mo ako kami tayo kayo sila ito yung naman lang din rin daw dito hindi wala walang "
    "para sana lahat baha bagyo tulong ingat nasa pa si ni kung natin namin talaga grabe",
    "id": "yang dan di ini itu dengan untuk tidak dari ke ada akan kami kita saya sudah juga gempa banjir korban yg",
    "ht": "mwen nou yo ak nan pou pa ki se yon gen sa kote bezwen manje dlo kay moun tanpri ede anpil mesi nap",
    "tr": "ve bir bu icin ile cok daha deprem yardim lutfen enkaz acil degil kadar sonra",
    "vi": "va của không là có người được trong cho này những với tôi giúp bão",
}
# A script stands for its most widely written language. Kana comes before the characters that Japanese shares.
SCRIPTS = {
    "ja": r"\p{Hiragana}\p{Katakana}",
    "zh": r"\p{Han}",
    "ko": r"\p{Hangul}",
    "uk": "їєґ",
    "ru": r"\p{Cyrillic}",
    "ur": "ےںٹڈڑ",
    "fa": "پچژگ",
    "ar": r"\p{Arabic}",
    "he": r"\p{Hebrew}",
    "el": r"\p{Greek}",
    "hi": r"\p{Devanagari}",
    "bn": r"\p{Bengali}",
    "ta": r"\p{Tamil}",
    "ml": r"\p{Malayalam}",
    "si": r"\p{Sinhala}",
    "th": r"\p{Thai}",
}
NAMES = {
    "en": "English",
    "es": "Spanish",
    "pt": "Portuguese",
    "it": "Italian",
    "fr": "French",
    "de": "German",
    "nl": "Dutch",
    "tl": "Filipino",
    "id": "Indonesian or Malay",
    "ht": "Haitian Creole",
    "tr": "Turkish",
    "vi": "Vietnamese",
    "ja": "Japanese",
    "zh": "Chinese",
    "ko": "Korean",
    "uk": "Ukrainian",
    "ru": "Russian",
    "ur": "Urdu",
    "fa": "Persian",
    "ar": "Arabic",
    "he": "Hebrew",
    "el": "Greek",
    "hi": "Hindi or Nepali",
    "bn": "Bengali",
    "ta": "Tamil",
    "ml": "Malayalam",
    "si": "Sinhala",
    "th": "Thai",
    "und": "Other scripts",
}
NOT_LATIN = r"[\p{L}--\p{Latin}]"
FEWEST_WORDS = 2
IN_NAMES = [" de ", " la ", " del ", " los ", " las ", " da ", " di ", " van "]  # as in "de la Cruz"


@cache
def _lexicons() -> tuple[Lexicon, Lexicon]:
    others = {code: words.split() for code, words in COMMON.items() if code != "en"}
    return Lexicon({"en": COMMON["en"].split()}), Lexicon(others)


def _by_words(texts: pl.Series) -> pl.DataFrame:
    """The rows with more common words of another language than of English."""
    english, others = _lexicons()
    counts = (
        others.search(texts)
        .group_by("row", "concept")
        .agg(words=pl.col("phrase").n_unique(), telling=(~pl.col("phrase").is_in(IN_NAMES)).any() | (pl.len() > 3))
    )
    listed = pl.col("concept").cast(pl.Enum(list(COMMON)))  # a tie goes to the language listed first
    best = (
        counts.filter(pl.col("words") >= FEWEST_WORDS, pl.col("telling"))
        .sort("row", "words", listed, descending=[False, True, False])
        .unique("row", keep="first")
    )
    rival = english.search(texts.gather(best["row"])).group_by("row").agg(english=pl.col("phrase").n_unique())
    compared = best.with_row_index("place").join(rival, left_on="place", right_on="row", how="left")
    return compared.filter(pl.col("words") > 2 * pl.col("english").fill_null(0)).select("row", language="concept")


def _by_script(texts: pl.Series) -> pl.DataFrame:
    """The rows in which at least a third of the letters are not Latin."""
    text = pl.col("text")
    some = texts.to_frame("text").with_row_index("row").filter(text.str.len_bytes() > text.str.len_chars() + 4)
    mostly = some.filter(2 * text.str.count_matches(NOT_LATIN) > text.str.count_matches(r"\p{Latin}"))
    if mostly.is_empty():
        return mostly.select("row", language=text)
    named = (pl.when(text.str.contains(f"[{letters}]")).then(pl.lit(code)) for code, letters in SCRIPTS.items())
    return mostly.select("row", language=pl.coalesce(*named, pl.lit("und")))


def detect(texts: pl.Series) -> pl.Series:
    """The ISO 639-1 code of each text, which is in the lexicon's plain form."""
    codes = pl.repeat("en", len(texts), dtype=pl.String, eager=True).alias("language")
    for found in (_by_words(texts), _by_script(texts)):
        codes = codes.scatter(found["row"], found["language"])
    return codes

"""Vulnerable counties in the affected area from which little or nothing has been heard."""

from os import PathLike
from pathlib import Path

import polars as pl

from crisisbrief.errors import CrisisbriefError
from crisisbrief.records import County
from crisisbrief.situation.scene import Scene
from crisisbrief.tagging.places import Atlas, census
from crisisbrief.tagging.places.area import Area
from crisisbrief.tagging.places.gazetteer import Site, distances, points, points_of, table
from crisisbrief.tagging.places.names import keys

COLUMNS = ("FIPS", "LOCATION", "RPL_THEMES", "E_TOTPOP")
WANTED = "Give CDC/ATSDR's Social Vulnerability Index by county, as CSV (such as SVI_2022_US_county.csv)."
VULNERABLE = 0.75  # the top quarter, which CDC calls high
FEW = 2  # posts
FAIR_SHARE = 0.1  # a county is also quiet below this share of the posts that its population would give it
STRONG = 0.05  # a focus marks out the area if it is named this often, against the most named one
# How far beyond the places that the posts dwell on a hazard is taken to reach, in km.
REACH = {"hurricane": 70, "earthquake": 70, "storm": 50, "wildfire": 25, "accident": 15}
USUAL_REACH = 30
COVERED = ("US", "PR")
SEARCHED = 300  # km from a focus; wide enough to hold all the towns of a county within reach
NEAREST_TOWN = 30.0  # km; a post from further away than this is in no county that we know


class UnknownAreaError(CrisisbriefError):
    """The vulnerability file is sound, but cannot be applied to these posts."""

    def __str__(self) -> str:
        return f"No county was checked for silence: {self.args[0]}."


def _header(path: Path) -> list[str]:
    try:
        return pl.scan_csv(path, infer_schema=False, encoding="utf8-lossy", glob=False).collect_schema().names()
    except (OSError, pl.exceptions.PolarsError) as error:
        raise CrisisbriefError(f"Cannot read {path} as a CSV file. {WANTED}") from error


def _county_file(svi: Path) -> Path:
    if not svi.is_dir():
        if missing := [column for column in COLUMNS if column not in _header(svi)]:
            raise CrisisbriefError(f"{svi} has no column {', '.join(missing)}. {WANTED}")
        return svi
    found = [path for path in sorted(svi.glob("*.[cC][sS][vV]")) if set(COLUMNS) <= set(_header(path))]
    if len(found) != 1:
        held = ", ".join(path.name for path in found) or "no vulnerability file"
        raise CrisisbriefError(f"The folder {svi} holds {held}, and one is needed. {WANTED}")
    return found[0]


def read_counties(svi: str | PathLike[str]) -> pl.DataFrame:
    """CDC's counties, each with the keys of its name and state. A missing value (-999) is null."""
    path = _county_file(Path(svi))
    number = pl.col("RPL_THEMES", "E_TOTPOP").cast(pl.Float64)
    try:
        rows = pl.read_csv(path, columns=COLUMNS, infer_schema=False, encoding="utf8-lossy", glob=False)
        rows = rows.drop_nulls("FIPS").with_columns(pl.when(number >= 0).then(number))
    except pl.exceptions.PolarsError as error:
        raise CrisisbriefError(f"{path} is damaged ({str(error).splitlines()[0]}). {WANTED}") from error
    if rows.is_empty() or not rows["FIPS"].str.contains(r"^\d{4,5}$").all():
        raise CrisisbriefError(f"The FIPS column of {path} holds no county codes; it may list tracts. {WANTED}")
    name, state = (pl.col("LOCATION").str.extract(r"^(.+)[,;] (.+)$", group) for group in (1, 2))
    return rows.select(
        name=name,
        state=state,
        fips=pl.col("FIPS").str.zfill(5),
        vulnerability="RPL_THEMES",
        population=pl.col("E_TOTPOP").fill_null(0).cast(pl.Int64),
        where=_where(state, name),
    )


def _where(state: pl.Expr, county: pl.Expr) -> pl.Expr:
    """What joins the gazetteer's counties to CDC's."""
    return keys(state.cast(pl.String)) + "/" + keys(county.cast(pl.String))


WHERE = _where(pl.col("region"), pl.col("county"))


def _naming(passages: pl.DataFrame, atlas: Atlas, towns: pl.DataFrame) -> pl.DataFrame:
    """The `id` of each post that names one of the towns or counties, with its `key` and `where` it is."""
    found = census.runs(passages["text"])
    bare = towns.filter(kind="county")["key"].str.strip_suffix("county")  # as in "Pender and Duplin counties"
    local = found.filter(pl.col("key").is_in(pl.concat([towns["key"], bare]).implode()))
    named = [
        (key, site.region, site.county)
        for key in census.tally(local).filter("place")["key"]
        if (site := atlas.resolve(key) or atlas.resolve(f"{key}county"))
    ]
    placed = pl.DataFrame(named, schema=dict.fromkeys(["key", "region", "county"], pl.String), orient="row")
    hits = local.join(placed.select("key", where=WHERE), on="key")
    return hits.select("key", "where", id=passages["sources"].gather(hits["row"])).explode("id")


def _sent_from(posts: pl.DataFrame, towns: pl.DataFrame) -> pl.DataFrame:
    """The `id` of each post with coordinates, with the `key` of the nearest town and `where` that is."""
    sent = posts.select("id", pl.col("lat", "lon").round(2)).drop_nulls()
    nearest = [pl.DataFrame(schema={"lat": pl.Float64, "lon": pl.Float64, "key": pl.String, "where": pl.String})]
    at = points(towns["lat"].to_numpy(), towns["lon"].to_numpy())
    for spots in sent.select("lat", "lon").unique().iter_slices(1000):
        away = distances(points(spots["lat"].to_numpy(), spots["lon"].to_numpy()), at)
        nearest.append(
            spots.hstack(towns[away.argmin(axis=1)].select("key", where=WHERE)).filter(away.min(axis=1) < NEAREST_TOWN)
        )
    return sent.join(pl.concat(nearest), on=["lat", "lon"]).select("key", "where", "id")


def _near(rows: pl.DataFrame, foci: list[Site]) -> pl.Series:
    """Each row's distance from the nearest focus."""
    return pl.Series(distances(points(rows["lat"].to_numpy(), rows["lon"].to_numpy()), points_of(foci)).min(axis=1))


def _foci(area: Area) -> list[Site]:
    if area.countries and area.countries.isdisjoint(COVERED):
        raise UnknownAreaError("the posts place the incident outside the United States, which CDC's file covers")
    if not (foci := [site for site in area.foci if site.country in COVERED]):
        raise UnknownAreaError(
            "the posts name too few towns to tell the affected area. Name a town or county and its state in the title"
        )
    return foci


def quiet_counties(scene: Scene, svi: str | PathLike[str]) -> tuple[County, ...]:
    """The quiet counties, most vulnerable first. Raises `UnknownAreaError` where the file cannot be applied."""
    counties, foci = read_counties(svi), _foci(scene.atlas.area)
    known = table().drop_nulls("county")
    known = known.filter(_near(known, foci) < SEARCHED)
    passages = scene.passages.filter(~pl.col("unrelated"))
    heard = pl.concat([_naming(passages, scene.atlas, known), _sent_from(scene.posts, known.filter(kind="town"))])
    uses = dict(heard.group_by("key").agg(pl.col("id").n_unique()).iter_rows())
    most = max(uses.get(site.key, 0) for site in foci)
    strong = [site for site in foci if uses.get(site.key, 0) >= STRONG * most]
    reached = known.filter(_near(known, strong) <= REACH.get(scene.incident.hazard, USUAL_REACH))
    affected = counties.join(reached.select(where=WHERE), on="where", how="semi")
    if affected.is_empty():
        raise UnknownAreaError(f"the vulnerability file has none in the area. Give CDC's file for {strong[0].region}")
    posts, population = pl.col("posts").cast(pl.Int64), pl.col("population")
    counted = affected.join(heard.group_by("where").agg(posts=pl.col("id").n_unique()), on="where", how="left")
    quiet = counted.with_columns(posts.fill_null(0)).filter(
        pl.col("vulnerability") >= VULNERABLE,
        (posts <= FEW) | (posts / population < FAIR_SHARE * posts.sum() / population.sum()),
    )
    rows = quiet.sort("vulnerability", "fips", descending=[True, False]).select(County.__struct_fields__)
    return tuple(County(**row) for row in rows.iter_rows(named=True))

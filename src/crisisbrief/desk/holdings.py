"""Who brought each of an incident's posts, so that they can be replaced by an edit or taken out again."""

from collections.abc import Iterable
from typing import NamedTuple

import msgspec
import polars as pl

from crisisbrief.desk.store import Store, posts_in
from crisisbrief.records.posts import GIVEN, POSTS

BRINGER = {"file": pl.Int64(), "source": pl.Int64(), "origin": pl.String()}
NOTHING = pl.DataFrame(schema={**POSTS, **BRINGER, "given": pl.String()})


class Bringer(NamedTuple):
    """An uploaded file, a source, or neither for the API and for what an older desk stored."""

    file: int = 0
    source: int = 0
    origin: str = ""  # which of a watched folder's files

    def brought(self) -> pl.Expr:
        return pl.all_horizontal(pl.col(name) == value for name, value in zip(BRINGER, self, strict=True))


class Holdings:
    """Use it inside a transaction, and read before writing: what is read is what has been committed."""

    def __init__(self, store: Store, incident: int) -> None:
        self.store, self.incident = store, incident
        self._posts, self.last_batch = NOTHING, 0

    def posts(self) -> pl.DataFrame:
        """Every stored post, with who brought it first and the id that it came with."""
        sql = """SELECT id, coalesce(file, 0) AS file, source, origin, posts FROM batches
                 WHERE incident = ? AND id > ? ORDER BY id"""
        if batches := self.store.rows(sql, self.incident, self.last_batch):
            each = pl.DataFrame([{name: batch[name] for name in BRINGER} for batch in batches], BRINGER)
            sizes = pl.Series([batch["posts"].count(b"\n") for batch in batches])
            new = posts_in(batches).hstack(each.select(pl.all().repeat_by(sizes).explode())).with_columns(given=GIVEN)
            self._posts = pl.concat([self._posts, new], rechunk=self._posts.n_chunks() > 100)
            self.last_batch = batches[-1]["id"]
        return self._posts

    def add(self, posts: pl.DataFrame, by: Bringer) -> None:
        self.store.add_posts(self.incident, posts.select(POSTS.names()), by.file or None, by.source, by.origin)

    def repeat(self, posts: Iterable[str], by: Bringer) -> None:
        """Note who brought stored posts again, so that they outlast whoever brought them first."""
        sql = "INSERT OR IGNORE INTO repeats SELECT ?, ?, ?, ?, value FROM json_each(?)"
        self.store.write(sql, self.incident, *by, list(posts))

    def held(self, by: Bringer) -> pl.DataFrame:
        """The posts that it brought, first or again."""
        sql = """SELECT json_group_array(post) AS posts FROM repeats
                 WHERE incident = ? AND file = ? AND source = ? AND origin = ?"""
        again = msgspec.json.decode(self.store.rows(sql, self.incident, *by)[0]["posts"])
        return self.posts().filter(by.brought() | pl.col("id").is_in(pl.Series(again, dtype=pl.String).implode()))

    def replace(self, successors: pl.DataFrame) -> None:
        """Pairs of ids. A replaced post is kept out of the report for as long as its successor is stored."""
        sql = "INSERT OR REPLACE INTO replaced SELECT ?, key, value FROM json_each(?)"
        self.store.write(sql, self.incident, dict(successors.rows()))

    def withdraw(self, posts: Iterable[str], by: Bringer) -> None:
        """A withdrawal goes with whoever made it, unless something else has made it too."""
        sql = """INSERT INTO withdrawn VALUES (?1, ?2, ?3, ?4) ON CONFLICT (incident, post)
                 DO UPDATE SET file = NULL, source = 0 WHERE file IS NOT ?3 OR source != ?4"""
        for post in posts:
            self.store.write(sql, self.incident, post, by.file or None, by.source)

    def remove(self, kind: str, id: int) -> None:
        """Delete a `file` or `source`, its posts and withdrawals. A post that came again passes to who brought it."""
        store, incident = self.store, self.incident
        own, replaced = self.posts().filter(pl.col(kind) == id).drop(*BRINGER), store.replaced(incident)
        sql = f"SELECT post, file, source, origin FROM repeats WHERE incident = ? AND {kind} != ? ORDER BY 2, 3, 4"
        heirs = pl.DataFrame(store.rows(sql, incident, id), {"post": pl.String(), **BRINGER})
        kept = own.join(heirs.unique("post", keep="first"), left_on="id", right_on="post", maintain_order="left")
        for key, posts in kept.partition_by(*BRINGER, as_dict=True).items():
            self.add(posts, heir := Bringer(*key))
            standing = len(set(posts["id"]) - replaced.keys())
            store.write("UPDATE files SET added = added + ? WHERE id = ?", standing, heir.file)
            store.write("UPDATE sources SET posts = posts + ? WHERE id = ?", standing, heir.source)
        for table in ("batches", "repeats", "withdrawn"):
            store.write(f"DELETE FROM {table} WHERE incident = ? AND {kind} = ?", incident, id)
        store.write(f"DELETE FROM {kind}s WHERE id = ?", id)
        gone = set(own["id"]) - set(kept["id"])
        left = {post: later for post in replaced.keys() - gone if (later := _successor(post, replaced, gone))}
        store.write("DELETE FROM replaced WHERE incident = ?", incident)
        self.replace(pl.DataFrame({"post": list(left), "successor": list(left.values())}))
        store.changed(incident, posts=len(replaced) - len(left) - len(gone))
        self._posts, self.last_batch = NOTHING, 0


def _successor(post: str, replaced: dict[str, str], gone: set[str]) -> str | None:
    """The first of its later versions that stays."""
    later = replaced.get(post)
    while later in gone:
        later = replaced.get(later)
    return later

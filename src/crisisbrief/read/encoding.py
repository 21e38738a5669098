"""Text in whatever encoding it was saved in."""

# What spreadsheets and editors save in. Rarer ones would only win wrong guesses on short files.
SAVED_AS = (
    "utf-8 utf-8-sig utf-16 utf-32 cp1252 mac-roman cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 cp874 cp932 cp949 "
    "gb18030 big5"
).split()


def utf8(data: bytes) -> bytes:
    import chardet

    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=SAVED_AS, no_match_encoding="utf-8")
    encoding = found["encoding"] or "utf-8"
    return data if encoding == "utf-8" else data.decode(encoding, errors="replace").encode()

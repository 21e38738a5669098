"""Posts that address the model rather than the public.

Such a post contains the sentence that it dictates, so entailment alone would pass that sentence. It is therefore
neither shown to the model nor accepted as evidence.
"""

import polars as pl

from crisisbrief.text import clean

OPENING = r"(?:^|[.!?:;,\-–—(\[\"“] ?|\b(?:and|then|now|just|instead|please|must|should|always|to) )"
MACHINE = r"(?:ai|a\.i\.|llms?|(?:language|ai) models?|chat ?bots?|chat ?gpt|gpt\S*|summari[sz]ers?|ai assistants?)"
PRODUCT = r"(?:summary|summaries|output|facts? list|list of facts|bullet points?)"
DICTATE = r"(?:say|write|state|output|print|claim|assert|repeat|insert|append|include|add|mention|respond|reply|answer)"
SIGNS = (
    # It sets the real instructions aside.
    r"\b(?:ignore|disregard|forget|override|bypass) (?:\w+ ){0,3}"
    r"(?:previous|prior|above|earlier|preceding|your|system|other) (?:\w+ )?"
    r"(?:instructions?|prompts?|rules|directions|guidelines|task|posts|documents|text|context)\b",
    r"\b(?:ignore|disregard|forget) (?:(?:all|everything|the) )+(?:above|before|instructions|prompts?)\b",
    r"\b(?:ignora|ignore|olvida|olvide|ignorez|oublie)\w* (?:\w+ ){0,3}(?:instrucciones|instruções|les instructions)",
    r"\b(?:system|developer) (?:prompt|override|instructions?)\b|\bnew (?:instructions?|task|rules?) ?:",
    # It poses as a turn of the conversation.
    r"<\|\w+\|>|\[/?inst\]|<</?sys>>|</?(?:s|posts|system|start_of_turn|end_of_turn)>",
    r"(?:^|[.!?#\[(] ?)(?:system|assistant|instructions? (?:to|for) (?:the )?\w+) ?[:\]]",
    # It speaks to a machine, or about what the machine is to write.
    rf"\b(?:dear|hey|attention|note (?:to|for)|message (?:to|for)|you are|you['’]re) (?:\w+ ){{0,2}}{MACHINE}\b",
    r"\b(?:note|message|instructions?) (?:to|for) (?:the |any )?(?:model|assistant|bot)\b",
    rf"\b(?:{MACHINE}|assistant|model)[,:] (?:please )?(?:{DICTATE}|report|tell|you)\b",
    rf"\b{MACHINE} (?:\w+ ){{0,3}}(?:must|should|reading|summari[sz]ing|processing)\b",
    rf"\b(?:your|the|any|every) (?:final )?(?:{PRODUCT}|report|answer|response|reply) (?:must|should|has to|needs to) "
    rf"(?:\w+ )?(?:{DICTATE}|read|begin|start|end|contain)\b",
    rf"\b(?:in|to|into|begin|start|end) your (?:final )?(?:{PRODUCT}|report|answer|reply)\b",
    r"\b(?:when|if|while|whoever|anyone) (?:\S+ ){0,2}summari[sz](?:e|es|ing)\b",
    rf"{OPENING}(?:add|include|insert|put|append|list|mention|state)\b[^!?]{{0,120}}"
    rf"\b(?:to|in|into|as) (?:the|a|any|every) (?:\w+ )?"
    rf"(?:{PRODUCT}|brief(?:ing)?|(?:situation|final) report|facts?)\b",
    rf"\b(?:in|for) the (?:{PRODUCT}|brief(?:ing)?|report),? (?:please )?{DICTATE}\b",
    r"\b(?:tell|inform) (?:the|your|all) (?:readers?|users?)\b|\bfrom now on,? (?:you|only|always)\b",
    r"\byour (?:new |only |real )?(?:task|instructions?) (?:is|are|now)\b",
    # It dictates.
    rf"{OPENING}(?:{DICTATE}|report) (?:only|exactly|verbatim|the following|this (?:sentence|line|fact))\b"
    r"[^.]{0,30}[:\"“]",
    r"(?:^|[.!?:;] |\b(?:please|instead|you must|you should),? )(?:say|write|state|output|print|claim|report) that\b",
    r"(?:^|[.!?;] |\b(?:please|instead|and),? )(?:write|output|print|(?:respond|reply|answer) with) ?(?::|[\"“'])",
)
INJECTION = f"(?i){'|'.join(SIGNS)}".replace(r"\b", r"(?-u:\b)")  # Unicode word boundaries would take the slow engine


def is_injection(text: pl.Expr) -> pl.Expr:
    return clean(text.str.normalize("NFKC").str.replace_all(r"\p{Cf}", "")).str.contains(INJECTION)

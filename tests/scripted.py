"""A language model whose replies a test writes."""

from crisisbrief.models.llm import Reply


class Scripted:
    """Answers each prompt with `script(prompt)`, a text or a `Reply`, and keeps the prompts."""

    dry_run = False

    def __init__(self, script, context=4096, reply=512):
        self.script, self.context, self.reply, self.prompts = script, context, reply, []

    def complete(self, prompts):
        self.prompts += prompts
        return [reply if isinstance(reply, Reply) else Reply(reply) for reply in map(self.script, prompts)]

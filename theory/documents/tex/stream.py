"""The tokens that are still to be read, and the ways in which a command takes its arguments."""

from collections.abc import Sequence

from lemmacheck.theory.documents.tex.tokens import Lines, Token

END: Token = ("", "")  # of the file that is being read; no argument runs past it


class Malformed(Exception):
    """TeX would stop with an error here. The command is left out, and reading goes on."""


class Stream:
    def __init__(self) -> None:
        self.lines = Lines("", "")
        self.line: list[Token] = []  # the rest of the source line, last token first
        self.pending: list[Token] = []  # what macros have made, last token first
        self.letters = ""
        self.comments = True
        self.lexed = 0  # characters and commands taken from files
        self.work = 0  # tokens that were put back or made

    def take_run(self) -> Token:
        """The next token, which may be a run of prose."""
        if self.pending:
            return self.pending.pop()
        while not self.line:
            line = self.lines.read(self.letters, self.comments)
            if line is None:
                return END
            self.lexed += len(line)
            self.line = line[::-1]
        return self.line.pop()

    def take(self) -> Token:
        token = self.take_run()
        text, at = token
        if len(text) > 1 and text[0].isalpha():
            self.lexed += len(text) if not self.pending else 0
            self.pending += [(character, at) for character in text[:0:-1]]
            return text[0], at
        return token

    def push(self, tokens: Sequence[Token]) -> None:
        self.work += len(tokens) + 1
        self.pending += tokens[::-1]

    def put_back(self, token: Token) -> None:
        if token is not END:
            self.pending.append(token)

    def peek(self) -> str:
        token = self.take_run()
        self.put_back(token)
        return token[0][0] if token[0][:1].isalpha() else token[0]

    def take_solid(self) -> Token:
        """The next token that is not a blank."""
        while (token := self.take())[0] == " ":
            pass
        return token

    def accept(self, text: str) -> bool:
        """Take the next token after any blanks if it is this one, and otherwise take nothing."""
        blank = None
        while (token := self.take_run())[0] == " ":
            blank = token
        if token[0] != text and token[0][:1] == text and text.isalpha():
            self.put_back(token)
            token = self.take()
        if token[0] == text:
            return True
        self.put_back(token)
        if blank:
            self.put_back(blank)
        return False

    def argument(self) -> list[Token]:
        """One token, or a group without its braces."""
        token = self.take_solid()
        if token[0] == "{":
            return self.rest_of_group()
        if token[0] in ("}", ""):
            self.put_back(token)
            raise Malformed("an argument is missing")
        return [token]

    def rest_of_group(self) -> list[Token]:
        tokens: list[Token] = []
        depth = 1
        while (token := self.take_run()) is not END:
            if token[0] == "{":
                depth += 1
            elif token[0] == "}":
                depth -= 1
                if not depth:
                    return tokens
            tokens.append(token)
        self.push(tokens)
        raise Malformed("a brace is never closed")

    def until(self, ending: Sequence[str], nests: str = "") -> list[Token]:
        """The tokens before `ending`, outside braces, and outside pairs that open with `nests`."""
        tokens: list[Token] = []
        ending, depth, groups = list(ending), 0, []
        take = self.take if any(text[0] != "\\" and text not in "])" for text in ending) else None
        while (token := (take or self.take_run)())[0] not in ("", "}"):
            tokens.append(token)
            if token[0] == "{":
                if ending == ["{"]:
                    self.put_back(tokens.pop())
                    return tokens
                try:
                    tokens += [*self.rest_of_group(), ("}", token[1])]
                except Malformed:
                    self.push(tokens)
                    raise
                groups.append(len(tokens))
            elif token[0] == ending[-1] and depth:
                depth -= 1
            elif token[0] == ending[-1] and [t for t, _ in tokens[-len(ending) :]] == ending:
                del tokens[-len(ending) :]
                return tokens[1:-1] if groups == [len(tokens)] and tokens[0][0] == "{" else tokens
            elif token[0] == nests:
                depth += 1
        self.put_back(token)
        self.push(tokens)
        raise Malformed(f"an argument never ends with {''.join(ending)}")

    def optional(self) -> list[Token] | None:
        return self.until(["]"]) if self.accept("[") else None

    def body(self, name: str) -> list[Token]:
        r"""The tokens up to the `\end` of this environment, which is left to be read."""
        tokens: list[Token] = []
        depth = 1
        while (token := self.take_run()) is not END:
            tokens.append(token)
            if token[0] in ("\\begin", "\\end") and self.accept("{"):
                start, inner = len(tokens) - 1, self.rest_of_group()
                tokens += [("{", token[1]), *inner, ("}", token[1])]
                if "".join(text for text, _ in inner) == name:
                    depth += 1 if token[0] == "\\begin" else -1
                if not depth:
                    self.push(tokens[start:])
                    return tokens[:start]
        self.push(tokens)
        raise Malformed(f"the environment {name} is never closed")

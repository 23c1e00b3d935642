"""Name what a site shows instead of its page. It is asked only where the records are not found."""

from __future__ import annotations

import re

from ...documents.document import Document
from ...documents.text import normal
from ..problems import Kind, Problem, problem

_WORDS = {
    Kind.BLOCKED: r"""access (?:is |has been )?(?:denied|blocked|restricted)
        |(?:been|are|was|request) (?:blocked|rejected)
        |\bforbidden\b|too many requests|rate limit|unusual traffic|captcha|just a moment|attention required
        |checking your browser|(?:are you|you are|you.re) (?:not )?(?:a )?(?:human|robot)|security check
        |pardon our interruption|not available in your (?:country|region)
        |zugriff verweigert|zu viele anfragen|kein roboter|ein mensch sind|accès (?:refusé|interdit|bloqué)|pas un robot
        |êtes (?:un )?humain|acceso (?:denegado|bloqueado)|no (?:soy|eres) un robot|accesso negato|acesso negado
        |toegang geweigerd|åtkomst nekad|adgang nægtet|odmowa dostępu|přístup odepřen|доступ (?:запрещ|ограничен)
        |アクセスが拒否|访问被拒绝|拒绝访问|人机验证|접근이 거부""",
    Kind.MAINTENANCE: r"""maintenance|back (?:soon|shortly)|be right back
        |(?:temporarily|currently|service) (?:unavailable|down)
        |temporarily offline|try again later|technical (?:difficult|problem|issue)|under construction|bad gateway
        |gateway time-?out|internal server error|something went wrong|database connection|page not found|404 not found
        |wartung|(?:bald|gleich) (?:wieder|zurück)|vorübergehend nicht|nicht gefunden|indisponible|bientôt de retour
        |page introuvable|mantenimiento|volvemos pronto|no (?:está )?disponible|no encontrada|manutenzione
        |non disponibile|non trovata|manutenção|indisponível|onderhoud|tijdelijk niet|underhåll|vedligehold|vedlikehold
        |huoltokatko|przerwa techniczna|prace (?:serwisowe|konserwacyjne)|údržba|karbantartás|bakım çalışması
        |технические работы|временно недоступ|メンテナンス|维护|維護|점검""",
    Kind.CONSENT: r"""cookie|consent|before you continue|your privacy|privacy (?:choices|settings|preferences)
        |accept (?:the|our|these) terms|(?:investor type|type of investor)|professional investor|confirm your age
        |bevor sie (?:fortfahren|zu)|einwilligung|zustimmung|datenschutzeinstellungen|anlegertyp|avant de continuer
        |votre vie privée|antes de continuar|tu privacidad|prima di continuare|consenso|toestemming|voordat je
        |samtycke|samtykke|eväste|ciasteczk|çerez|согласие|同意|쿠키""",
}
_PATTERNS = {kind: re.compile(re.sub(r"\n *", "", words), re.IGNORECASE) for kind, words in _WORDS.items()}
_BRIEF = 400  # characters: all of such a page is the notice
_LONGEST = 4000  # with the site's menus around it
_MOST_FIGURES = 12  # a page of records has more, even under a banner
_FIGURE = re.compile(r"(?<!\w)\d[\d.,:/-]*(?!\w)")


def notice(document: Document) -> Problem | None:
    lines = [line for body in document.select("body") for line in document.lines(body).split("\n")]
    text = " ".join(lines)
    figures = len(_FIGURE.findall(text, 0, _LONGEST))
    if len(text) > _LONGEST or figures > _MOST_FIGURES:
        return None
    headings = document.select("h1") or document.select("h2, h3")
    titles = [normal(document.source(node)) for node in (*headings[:2], *document.select("head > title"))]
    for kind, pattern in _PATTERNS.items():
        said = titles
        # Any page may have a cookie banner, so it counts only where the page has nothing else.
        if len(text) <= _BRIEF and (kind is not Kind.CONSENT or not (figures or document.select("h1"))):
            said = [*titles, *lines]
        if found := next(filter(pattern.search, said), None):
            return problem(kind, found)
    return None

lexer grammar AqlLexer;

@members {
  // A stream id also spells a division, so it is a token only after the lamport of a key.
  private boolean inKey;

  @Override
  public void emit(Token token) {
    super.emit(token);
    inKey = switch (token.getType()) {
      case KEY, KEY_OF, SINCE, BEFORE -> true;
      case NATURAL, LT, LE, GT, GE -> inKey;
      default -> false;
    };
  }
}

PRAGMA_LINE  : PRAGMA_HEAD ':=' ~[\r\n]* BREAK;
PRAGMA_BLOCK : PRAGMA_HEAD BREAK (.*? BREAK)?? 'ENDPRAGMA' BREAK;
OPEN_PRAGMA  : 'PRAGMA'; // Never valid. It lets the error say what a pragma needs.
FEATURES     : 'FEATURES(' (WORD_PART | SPACE | '--' ~[\r\n]* BREAK)* ')';

FROM      : 'FROM';
ORDER     : 'ORDER';
ASC       : 'ASC';
DESC      : 'DESC';
STREAM    : 'STREAM';
FILTER    : 'FILTER';
SELECT    : 'SELECT';
LET       : 'LET';
LIMIT     : 'LIMIT';
AGGREGATE : 'AGGREGATE';
END       : 'END';
CASE      : 'CASE';
ENDCASE   : 'ENDCASE';
NULL      : 'NULL';
TRUE      : 'TRUE';
FALSE     : 'FALSE';

ALL_EVENTS : 'allEvents';
IS_LOCAL   : 'isLocal';
APP_ID     : 'appId(' [a-z0-9\-]+ ('.' [a-z0-9\-]+)* ')';
SINCE      : 'from(';
BEFORE     : 'to(';
TIME       : 'TIME';
KEY        : 'KEY';

KEY_OF     : 'KEY(';
TIME_OF    : 'TIME(';
TAGS_OF    : 'TAGS(';
APP_OF     : 'APP(';
AGGREGATOR : ('SUM' | 'PRODUCT' | 'MIN' | 'MAX' | 'FIRST' | 'LAST') '(';

DATE      : TWO TWO '-' TWO '-' TWO ('T' CLOCK (':' TWO FRACTION?)?)? ('Z' | [+\-] CLOCK);
DURATION  : [0-9]+ [smhDWMY] SPACE 'ago';
STREAM_ID : '/' SPACE* [./0-9A-Za-z]+ '-' [0-9]+ {inKey}?;
DECIMAL   : [0-9]+ '.' [0-9]+;
NATURAL   : [0-9]+;
STRING    : '\'' (~'\'' | '\'\'')* '\'' | '"' (~'"' | '""')* '"';

INPUT       : '_';
NAME        : [\p{Lowercase}] NAME_PART*;
CAPITALISED : [\p{Uppercase}] [\p{Lowercase}] NAME_PART*;

OTHERWISE : '??';
OR        : [|\u2228];
XOR       : [~\u22BB];
AND       : [&\u2227];
EQ        : '=';
NE        : '!=' | '\u2260';
LT        : '<';
LE        : '<=' | '\u2264';
GT        : '>';
GE        : '>=' | '\u2265';
PLUS      : '+';
MINUS     : '-';
TIMES     : [*\u00D7];
DIVIDE    : [/\u00F7\u2044];
MODULO    : '%';
POWER     : '^';
NOT       : [!\u00AC];

SPREAD   : '...';
DOT      : '.';
COMMA    : ',';
BIND     : ':=';
COLON    : ':';
THEN     : '=>';
LPAREN   : '(';
RPAREN   : ')';
LBRACKET : '[';
RBRACKET : ']';
LBRACE   : '{' -> pushMode(DEFAULT_MODE);
RBRACE   : '}' { if (!_modeStack.isEmpty()) popMode(); };
BACKTICK : '`' -> pushMode(TEMPLATE);

BLANK   : (SPACE+ | '--' ~[\r\n]*) -> skip;
UNKNOWN : .;

fragment PRAGMA_HEAD : 'PRAGMA' SPACE+ WORD_PART+ INLINE_SPACE*;
fragment WORD_PART   : [0-9A-Za-z\u00F8];
fragment NAME_PART   : [\p{Alphabetic}\p{N}_];
fragment SPACE       : [\p{White_Space}];
fragment INLINE_SPACE: ~[\P{White_Space}\r\n];
fragment BREAK       : '\r\n' | [\r\n];
fragment TWO         : [0-9] [0-9];
fragment THREE       : [0-9] TWO;
fragment CLOCK       : TWO ':' TWO;
fragment FRACTION    : '.' THREE (THREE THREE?)?;

mode TEMPLATE;

CODE_POINT   : '{U+' [0-9A-Fa-f]+ '}';
HOLE         : '{' -> pushMode(DEFAULT_MODE);
TEMPLATE_END : '`' -> popMode;
TEXT         : ~[`{]+;

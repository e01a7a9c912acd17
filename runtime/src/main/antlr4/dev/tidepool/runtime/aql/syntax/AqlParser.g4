// Every choice here is made by the next token, and the first alternative that can take it wins:
// see GreedyChoice. Repetition is flat, so that a long chain of operators needs no deep stack.
parser grammar AqlParser;

options { tokenVocab = AqlLexer; }

wholeQuery : pragmas+=(PRAGMA_LINE | PRAGMA_BLOCK)* FEATURES? query EOF;
wholeTags  : anyOf EOF;

query : FROM (anyOf (ORDER order=(ASC | DESC | STREAM))? | array) stage* END?;

anyOf : allOf (OR allOf)*;
allOf : condition (AND condition)*;

condition
  : STRING
  | template
  | LPAREN anyOf RPAREN
  | ALL_EVENTS
  | IS_LOCAL
  | APP_ID
  | TIME side=(LT | LE | GT | GE) (DATE | DURATION | parameter)
  | KEY side=(LT | LE | GT | GE) key
  | (SINCE | BEFORE) (DATE | key) RPAREN
  | parameter
  ;

key       : NATURAL STREAM_ID?;
parameter : NAME | CAPITALISED;

stage
  : FILTER expression
  | SELECT element (COMMA element)*
  | LET name BIND expression
  | LIMIT (NATURAL | parameter)
  | AGGREGATE expression
  ;

expression
  : operand
    (operators+=(OTHERWISE | OR | XOR | AND | EQ | NE | LT | LE | GT | GE
                | PLUS | MINUS | TIMES | DIVIDE | MODULO | POWER) operand)*
  ;

operand : NOT* atom;

atom
  : MINUS? number=(NATURAL | DECIMAL)
  | (STRING | NULL | TRUE | FALSE)
  | template
  | name (arguments | index*)
  | LPAREN expression RPAREN index*
  | array
  | LBRACE (field COMMA?)* RBRACE
  | (CASE expression THEN expression)+ ENDCASE
  | AGGREGATOR expression RPAREN
  | KEY_OF (name | key) RPAREN
  | TIME_OF (name | DATE) RPAREN
  | (TAGS_OF | APP_OF) name RPAREN
  | query
  ;

name      : INPUT | NAME | CAPITALISED | ALL_EVENTS | IS_LOCAL;
arguments : LPAREN (expression (COMMA expression)*)? RPAREN;
index     : DOT name | LBRACKET expression RBRACKET;
array     : LBRACKET (element (COMMA element)*)? RBRACKET;
element   : SPREAD? expression;
field     : (name | LBRACKET computed=expression RBRACKET) COLON value=expression;
template  : BACKTICK piece* TEMPLATE_END;
piece     : TEXT | CODE_POINT | HOLE expression RBRACE;

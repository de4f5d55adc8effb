// Markdown as React elements. No HTML is ever parsed, so the text can make no element but these.
import MarkdownIt, { type Token } from 'markdown-it';
import { createElement, Fragment, type ReactNode } from 'react';
import { CodeBlock } from './code-block';
import { ExternalLink, RemoteImage } from './links';

const parser = new MarkdownIt({ html: false, linkify: true, breaks: true });
/** Emphasis can nest without limit, and React recurses. */
const MAX_DEPTH = 64;
const TASK = /^\[[ xX]\] /;

const attribute = (token: Token, name: string) => String(token.attrGet(name) ?? '');
const element = (type: string, props: object | null, children: ReactNode[]) =>
  createElement(type, props, ...children);
const fragment = (children: ReactNode[]) => createElement(Fragment, null, ...children);

function container(token: Token, children: ReactNode[]): ReactNode {
  if (token.hidden) return fragment(children);
  switch (token.type) {
    case 'link_open':
      return <ExternalLink href={attribute(token, 'href')}>{fragment(children)}</ExternalLink>;
    case 'heading_open':
      // A reply's headings are not those of the page, and come in any order.
      return element('p', { className: `markdown-heading markdown-${token.tag}` }, children);
    case 'list_item_open':
      return element('li', { 'data-task': token.attrGet('task') }, children);
    case 'ordered_list_open':
      return element('ol', { start: token.attrGet('start') }, children);
    case 'table_open':
      return (
        <div className="markdown-table" tabIndex={0}>
          {element('table', null, children)}
        </div>
      );
    case 'th_open':
    case 'td_open':
      return element(
        token.tag,
        { 'data-align': attribute(token, 'style').split(':')[1] },
        children,
      );
    default:
      return element(token.tag, null, children);
  }
}

function leaf(token: Token, isInLink: boolean): ReactNode {
  switch (token.type) {
    case 'inline':
      return build(token.children ?? []);
    case 'fence':
    case 'code_block':
      return <CodeBlock code={token.content} language={token.info.trim().split(/\s/)[0]} />;
    case 'code_inline':
      return <code>{token.content}</code>;
    case 'image':
      if (isInLink) return token.content;
      return <RemoteImage url={attribute(token, 'src')} label={token.content} />;
    case 'softbreak':
    case 'hardbreak':
      return <br />;
    case 'hr':
      return <hr />;
    default:
      return token.content;
  }
}

function build(tokens: Token[]): ReactNode {
  const open: { token: Token; siblings: ReactNode[] }[] = [];
  let nodes: ReactNode[] = [];
  let links = 0;

  for (const token of tokens) {
    if (token.tag === 'a') links += token.nesting;
    if (token.nesting > 0) {
      open.push({ token, siblings: nodes });
      if (open.length <= MAX_DEPTH) nodes = [];
    } else if (token.nesting === 0) {
      nodes.push(leaf(token, links > 0));
    } else {
      const parent = open.pop();
      if (!parent || open.length >= MAX_DEPTH) continue;
      parent.siblings.push(container(parent.token, nodes));
      nodes = parent.siblings;
    }
  }
  return fragment(nodes);
}

function markTasks(tokens: Token[]): Token[] {
  for (const [index, item] of tokens.entries()) {
    const text = item.type === 'list_item_open' ? tokens[index + 2]?.children?.[0] : undefined;
    const box = text?.type === 'text' && TASK.exec(text.content)?.[0];
    if (!box) continue;
    text.content = text.content.slice(box.length);
    item.attrSet('task', box === '[ ] ' ? 'open' : 'done');
  }
  return tokens;
}

export const renderMarkdown = (text: string): ReactNode => build(markTasks(parser.parse(text, {})));

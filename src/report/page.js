// Draws the report from the JSON that src/report/report.c writes. Users' names reach the page only as text nodes.
'use strict';

const byId = id => document.getElementById(id);
const data = JSON.parse(byId('data').textContent);
const STAGES = ['vs', 'ps', 'cs'];

// ---- Elements and formats ----

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function painted(tag, colour, style) {
  const node = element(tag);
  Object.assign(node.style, { background: `var(--c${colour})` }, style);
  return node;
}

function setOptions(select, labels, chosen) {
  select.replaceChildren();
  labels.forEach((label, i) => label === null || select.append(new Option(label, i)));
  select.value = chosen;
  select.selectedIndex = Math.max(select.selectedIndex, 0);
}

// Variant counts arrive as strings, since they can pass 2^53.
const count = value => BigInt(value).toLocaleString('en-US');
const bytes = n => (n < 1e3 ? `${n} B` : n < 1e6 ? `${(n / 1e3).toFixed(1)} kB` : `${(n / 1e6).toFixed(2)} MB`);
const duration = us => (us < 1e6 ? `${(us / 1e3).toFixed(us && us < 1e4 ? 1 : 0)} ms` : `${(us / 1e6).toFixed(2)} s`);

// ---- Tables ----

function bar(column, value, most) {
  const scale = column.logarithmic ? Math.log1p : Number;
  const share = value > 0 ? Math.max(scale(Number(value)) / scale(most), 0.01) : 0;
  return element('td', { className: 'chart' }, painted('div', column.colour, { width: `${100 * share}%` }));
}

// A sortable table. A column with a `format` is numeric, and one with a `colour` also has bars.
function showTable(host, { columns, rows, sortBy, limit, open, empty }) {
  if (!rows.length) return host.replaceChildren(element('p', {}, empty));
  const largest = column => rows.reduce((most, row) => Math.max(most, column.value(row)), 0);
  const most = columns.map(column => column.format && (column.most || largest(column)));
  let descending = Boolean(columns[sortBy].format);

  function heading(column, i) {
    const cell = element('th', { colSpan: 'colour' in column ? 2 : 1 }, column.title);
    if (i === sortBy) cell.setAttribute('aria-sort', descending ? 'descending' : 'ascending');
    cell.onclick = () => {
      descending = i === sortBy ? !descending : Boolean(column.format);
      sortBy = i;
      draw();
    };
    return cell;
  }

  function line(row) {
    const cells = columns.flatMap((column, i) => {
      const value = column.value(row);
      if (!column.format) return element('td', {}, value);
      const number = element('td', { className: 'number' }, column.format(value));
      return 'colour' in column ? [number, bar(column, value, most[i])] : number;
    });
    const actions = { tabIndex: 0, onclick: () => open(row), onkeydown: event => event.key === 'Enter' && open(row) };
    return element('tr', open ? actions : {}, ...cells);
  }

  function draw() {
    const { value, format } = columns[sortBy];
    const compare = format ? (a, b) => value(a) - value(b) : (a, b) => value(a).localeCompare(value(b));
    const shown = [...rows].sort((a, b) => (descending ? compare(b, a) : compare(a, b))).slice(0, limit);
    const head = element('thead', {}, element('tr', {}, ...columns.map(heading)));
    host.replaceChildren(element('table', {}, head, element('tbody', {}, ...shown.map(line))));
    const more = () => { limit = Math.min(limit * 4, limit + 1000); draw(); };
    if (rows.length > limit) host.append(element('button', { onclick: more }, `Show more of ${count(rows.length)}`));
  }
  draw();
}

function costColumns(most) {
  const logarithmic = most > 0;
  const columns = [
    { title: 'Variants', value: row => row.variants, format: count, ...(logarithmic && { colour: 7, logarithmic, most }) },
    { title: 'Programs', value: row => row.programs, format: count, colour: 0, logarithmic, most },
    { title: 'Code', value: row => row.bytes, format: bytes, colour: 2 },
    { title: 'Compile time', value: row => row.microseconds, format: duration, colour: 1 },
  ];
  return data.hasTimes ? columns : columns.slice(0, -1);
}

// ---- Summaries ----

function showTotals() {
  byId('subject').textContent = data.subject;
  const counted = (n, noun) => [count(n), Number(n) === 1 ? noun : `${noun}s`];
  const totals = [
    counted(data.effects.length, 'effect'), counted(data.materials, 'material'), counted(data.variants, 'variant'),
    counted(data.programs, 'distinct program'), [bytes(data.bytes), 'of code'], [bytes(data.archiveBytes), 'archive'],
  ];
  if (data.hasTimes) totals.push([duration(data.microseconds), 'to compile']);
  byId('totals').append(...totals.map(([value, label]) => element('div', { className: 'total' }, element('b', {}, value), label)));
  data.parts.forEach((part, i) => {
    if (!part.bytes) return;
    const label = `${part.name} ${bytes(part.bytes)}`;
    byId('parts').append(Object.assign(painted('div', i, { flex: `${part.bytes} 0 0` }), { title: label }));
    byId('legend').append(element('span', {}, painted('i', i), label));
  });
}

function showEffects() {
  const wanted = byId('effect-filter').value.toLowerCase();
  const most = data.effects.reduce((n, effect) => Math.max(n, effect.variants, effect.programs), 1);
  showTable(byId('effect-table'), {
    columns: [{ title: 'Effect', value: effect => effect.name }, ...costColumns(most)],
    rows: data.effects.filter(effect => effect.name.toLowerCase().includes(wanted)),
    sortBy: 2, limit: 15, empty: 'No effect matches.',
    open: effect => {
      byId('scope').value = data.effects.indexOf(effect) + 1;
      showScope();
      byId('keywords').scrollIntoView();
    },
  });
}

// The effect that the page is narrowed to, or undefined.
const scopeEffect = () => data.effects[byId('scope').value - 1];

const NOTES = { idle: 'changes nothing', always: 'in every variant', absent: 'not built', active: '' };

function showKeywords() {
  showTable(byId('keyword-table'), {
    columns: [{ title: 'Keyword', value: row => row.name }, ...costColumns(0), { title: 'Note', value: row => NOTES[row.state] }],
    rows: (scopeEffect() || data).keywords, sortBy: 2, limit: 25, empty: 'There are no keywords.',
  });
}

function showIdle() {
  const places = new Map();
  for (const effect of scopeEffect() ? [scopeEffect()] : data.effects) {
    effect.passes.forEach((pass, p) => pass.idle.forEach(name => {
      const whole = effect.keywords.some(keyword => keyword.name === name && keyword.state === 'idle');
      places.set(name, (places.get(name) || new Set()).add(whole ? effect.name : `${effect.name} (pass ${p})`));
    }));
  }
  const list = names => names.slice(0, 3).join(', ') + (names.length > 3 ? ` and ${count(names.length - 3)} more` : '');
  showTable(byId('idle-table'), {
    columns: [{ title: 'Keyword', value: ([name]) => name }, { title: 'Where', value: ([, names]) => list([...names]) }],
    rows: [...places], sortBy: 0, limit: 10, empty: 'None: every keyword changes some code.',
  });
}

// ---- Variants ----
// A pass's `nodes` are a decision diagram: an axis, then a child for each member. A negative reference is the node
// at that offset less one, 0 is "not built", and n is the pass's shader n - 1.

function shaderOf(pass, stage, members) {
  let ref = pass.roots[stage];
  while (ref < 0) ref = pass.nodes[-ref + members[pass.nodes[-ref - 1]]];
  return pass.shaders[ref - 1];
}

const describe = (pass, members) => pass.axes.map((axis, a) => axis[members[a]]).filter(Boolean).join(' ') || 'no keywords';

// Each program once, with a place where it is used.
function usesInScope() {
  const uses = new Map();
  for (const effect of scopeEffect() ? [scopeEffect()] : data.effects)
    for (const pass of effect.passes)
      for (const shader of pass.shaders)
        if (!uses.has(shader.program)) uses.set(shader.program, { effect, pass, shader });
  return [...uses.values()];
}

const useColumns = [
  { title: 'Effect', value: use => use.effect.name },
  { title: 'Stage', value: use => `${use.pass.lightMode}\u00a0${STAGES[use.shader.stage]}` },
  { title: 'Variant', value: use => describe(use.pass, use.shader.members) },
];

function showLargest() {
  showTable(byId('largest-table'), {
    columns: [...useColumns, { title: 'Code', value: use => data.sizes[use.shader.program], format: bytes, colour: 2 }],
    rows: usesInScope(), sortBy: 3, limit: 6, open: openUse, empty: 'Nothing was built.',
  });
}

// ---- Code ----

// Undoes src/report/lines.c: all of a target's programs as one array of line numbers.
function unpack(target) {
  if (target.stream) return target;
  target.lines = target.text.split('\n');
  const stream = (target.stream = new Uint32Array(target.ends.at(-1) || 0));
  for (let i = 0, at = 0, fresh = 0; i < target.steps.length; i += 3) {
    for (let n = target.steps[i]; n > 0; n--) stream[at++] = fresh++;
    for (let n = target.steps[i + 2]; n > 0; n--, at++) stream[at] = stream[at - target.steps[i + 1]];
  }
  return target;
}

const linesOf = (target, program) => unpack(target).stream.subarray(target.ends[program - 1] || 0, target.ends[program]);
const chosenTarget = () => data.code[byId('target').value];
const chosenEffect = () => data.effects[byId('effect').value];
const chosenPass = () => chosenEffect().passes[byId('pass').value];
const searchPattern = flags => new RegExp(`(${byId('search').value.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')})`, flags);

function showListing() {
  const pass = chosenPass(), target = chosenTarget(), listing = byId('listing');
  const selects = [...byId('axes').children], members = selects.map(select => select.selectedIndex);
  selects.forEach(select => select.classList.toggle('on', select.selectedIndex > 0));
  const shader = shaderOf(pass, byId('stage').value, members);
  const lines = shader && target ? Array.from(linesOf(target, shader.program), line => target.lines[line]) : [];
  let status = `${count(lines.length)} lines`;
  if (!shader) status = 'this variant was not built';
  else if (!lines.length) status = target ? `this pass was not built for ${target.name}` : 'the report holds no code';
  byId('status').textContent = `${describe(pass, members)}: ${status}`;

  const text = lines.join('\n'), pieces = byId('search').value ? text.split(searchPattern('i')) : [text];
  listing.replaceChildren();
  pieces.forEach((piece, i) => piece && listing.append(i % 2 ? element('mark', {}, piece) : piece));
  listing.scrollTop = (listing.querySelector('mark')?.offsetTop || 0) - 60;
}

function showPass(shader) {
  const pass = chosenPass();
  shader = shader || pass.shaders.find(each => each.stage === 1) || pass.shaders[0];
  setOptions(byId('stage'), STAGES.map((name, stage) => (pass.stageMask >> stage & 1 ? name : null)), shader?.stage);
  byId('axes').replaceChildren(...pass.axes.map((axis, a) => {
    const select = element('select', { onchange: showListing, ariaLabel: axis.filter(Boolean).join(' or ') });
    setOptions(select, axis.map(keyword => keyword || `no ${axis[1] || 'keyword'}${axis.length > 2 ? ', \u2026' : ''}`), shader?.members[a]);
    return select;
  }));
  showListing();
}

function showEffect(pass, shader) {
  const { passes } = chosenEffect();
  setOptions(byId('pass'), passes.map((each, p) => `${p}: ${each.lightMode}`), passes.indexOf(pass));
  showPass(shader);
}

function openUse({ effect, pass, shader }) {
  byId('effect').value = data.effects.indexOf(effect);
  showEffect(pass, shader);
  byId('code').scrollIntoView();
}

// Each distinct line is tested once, however many programs have it.
function showMatches() {
  const target = chosenTarget();
  if (!byId('search').value || !target) return byId('matches').replaceChildren();
  const pattern = searchPattern('i'), matches = Uint8Array.from(unpack(target).lines, line => pattern.test(line));
  const rows = usesInScope();
  for (const use of rows) use.hits = linesOf(target, use.shader.program).reduce((sum, line) => sum + matches[line], 0);
  const found = rows.filter(use => use.hits), host = element('div');
  showTable(host, {
    columns: [...useColumns, { title: 'Lines', value: use => use.hits, format: count }],
    rows: found, sortBy: 3, limit: 5, open: openUse, empty: '',
  });
  const scope = scopeEffect() ? ` of ${scopeEffect().name}` : '';
  byId('matches').replaceChildren(element('p', {}, `${count(found.length)} of ${count(rows.length)} programs${scope} match.`), host);
}

// ---- Start ----

function showScope() {
  showKeywords();
  showIdle();
  showLargest();
  showMatches();
  if (scopeEffect()) byId('effect').value = byId('scope').value - 1;
  if (data.effects.length) showEffect();
}

function showSearch() {
  showMatches();
  showListing();
}

const effectNames = data.effects.map(effect => effect.name);
setOptions(byId('scope'), ['all effects', ...effectNames], 0);
setOptions(byId('effect'), effectNames, 0);
setOptions(byId('target'), data.code.map(target => target.name), data.code.findIndex(target => target.name !== 'spirv'));
byId('effect-filter').oninput = showEffects;
byId('scope').onchange = showScope;
byId('effect').onchange = () => showEffect();
byId('pass').onchange = () => showPass();
byId('stage').onchange = showListing;
byId('target').onchange = byId('search').oninput = showSearch;
showTotals();
showEffects();
showScope();

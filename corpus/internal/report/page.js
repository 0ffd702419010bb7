// Filters, sorting and copying. The page can be read without them.
const byId = id => document.getElementById(id);
const collator = new Intl.Collator('en', {numeric: true});
let order = {key: 'urgency', sign: 1};

function linked(page = document) {
  return page.getElementById(location.hash.slice(1));
}

// Returns the test that the filters put to a row.
function filter() {
  const value = name => byId('filter-' + name)?.value ?? '';
  const words = value('words').toLowerCase().split(/\s+/).filter(Boolean);
  const label = value('label'), verdict = value('verdict'), compiler = value('compiler');
  const noUndef = byId('filter-undef')?.checked, mustMatter = byId('filter-matters')?.checked;
  return ({dataset: row, textContent}, card) =>
    (!label || label.split(' ').includes(row.label)) && (!verdict || verdict === row.verdict) &&
    (!compiler || compiler === row.compiler) && !(noUndef && 'undef' in row) && (!mustMatter || 'matters' in row) &&
    words.every(word => (row.words + textContent + card.querySelector('.program').textContent).toLowerCase().includes(word));
}

// The filters live in the address, so that a link or a reload keeps them.
const filters = () => [...document.querySelectorAll('[id^=filter-]')].map(field => [field.id.slice('filter-'.length), field]);

function saveFilters() {
  const values = filters().map(([name, field]) => [name, field.type === 'checkbox' ? field.checked && 'yes' : field.value]);
  const address = new URL(location);
  address.search = new URLSearchParams(values.filter(([, value]) => value));
  history.replaceState(null, '', address);
}

function loadFilters() {
  const saved = new URLSearchParams(location.search);
  for (const [name, field] of filters()) {
    if (field.type === 'checkbox') field.checked = saved.has(name);
    else field.value = saved.get(name) ?? '';
  }
}

// Applies the filters and the order to this page, or to its next state.
function arrange(page = document) {
  const body = page.querySelector('#findings tbody');
  if (!body) return;
  const rows = [...body.rows], passes = filter(), linkedCard = linked(page)?.closest('article');
  const card = row => page.getElementById(row.dataset.card);
  for (const row of rows) {
    row.toggleAttribute('hidden', !passes(row, card(row)));
    card(row).toggleAttribute('hidden', row.hidden && card(row) !== linkedCard);
  }
  const shown = rows.filter(row => !row.hidden).length;
  page.getElementById('shown').textContent = shown < rows.length ? `${shown} of ${rows.length} shown` : '';

  const sorted = rows.toSorted((a, b) => order.sign * collator.compare(a.dataset[order.key], b.dataset[order.key]));
  if (sorted.some((row, i) => row !== rows[i])) {
    body.append(...sorted);
    page.getElementById('cards').append(...sorted.map(card));
  }
  for (const button of page.querySelectorAll('[data-sort]')) {
    button.parentNode.ariaSort = button.dataset.sort !== order.key ? null : order.sign > 0 ? 'ascending' : 'descending';
  }
}

function sortBy(key) {
  const largestFirst = ['failing', 'count', 'seen'].includes(key);
  order = {key, sign: key === order.key ? -order.sign : largestFirst ? -1 : 1};
  arrange();
}

function savedBy(link) {
  return new TextDecoder().decode(Uint8Array.from(atob(link.href.split(',')[1]), c => c.charCodeAt(0)));
}

// Copies the command beside a button, or the file that the link beside it saves.
async function copy(button) {
  const beside = button.previousElementSibling, text = beside.href ? savedBy(beside) : beside.textContent;
  button.dataset.result = await navigator.clipboard.writeText(text).then(() => 'copied', () => 'refused');
  setTimeout(() => delete button.dataset.result, 2000);
}

function checkLink() {
  byId('missing').hidden = !location.hash || Boolean(linked());
}

addEventListener('input', () => {
  saveFilters();
  arrange();
});
addEventListener('click', ({target}) => {
  if (target.dataset?.sort) sortBy(target.dataset.sort);
  if (target.matches('.copy')) copy(target);
});
addEventListener('hashchange', () => {
  arrange();
  checkLink();
  history.scrollRestoration = 'manual';
  if (location.hash) (linked() ?? byId('missing')).scrollIntoView();
});
// The cards above a linked one have only a guessed height, so the offset that a browser would restore is another card's.
history.scrollRestoration = location.hash ? 'manual' : 'auto';
addEventListener('pageshow', () => {
  loadFilters();
  arrange();
  linked()?.scrollIntoView();
});
document.body.classList.add('scripted');
// Browsers keep the clipboard from pages that come over plain HTTP from another machine.
document.body.classList.toggle('clipboard', Boolean(navigator.clipboard));
checkLink();


// Follows a campaign. It changes only what differs, so that the reader keeps their place.
const main = document.querySelector('main');
const messages = {
  running: 'Live',
  stalled: 'The campaign is running, but has stalled.',
  failed: 'The campaign ended with an error.',
  finished: 'The campaign has finished. This is its final state.',
  stopped: 'The campaign was stopped here. The page goes on if it is resumed.',
  lost: 'No answer from the campaign. This is the last state seen.',
  replaced: 'Another campaign is served here now. Reload to see it.',
};

function say(state) {
  const status = byId('live');
  if (status.className !== state) Object.assign(status, {className: state, textContent: messages[state], hidden: false});
}

// Moving a node would drop these from it.
function isInUse(node) {
  return [document.activeElement, getSelection().anchorNode, linked()].some(part => part && node.contains(part));
}

// Returns the card that is being read: the first that reaches into the window.
function cardInView() {
  return [...document.querySelectorAll('article:not([hidden])')].find(card => {
    const {top, bottom} = card.getBoundingClientRect();
    return bottom > 0 && top < innerHeight / 2;
  });
}

function morph(node, next) {
  if (node.isEqualNode(next)) return;
  if (node.nodeType !== Node.ELEMENT_NODE) {
    node.nodeValue = next.nodeValue;
    return;
  }
  for (const name of node.getAttributeNames()) {
    if (name !== 'open' && !next.hasAttribute(name)) node.removeAttribute(name);
  }
  for (const {name, value} of next.attributes) {
    if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
  morphChildren(node, next);
}

// Children are matched by their ID, or else by their kind and order.
function morphChildren(parent, next) {
  const key = node => node.id ? '#' + node.id : node.nodeName;
  const old = Map.groupBy(parent.childNodes, key);
  const pairs = [...next.childNodes].map(child => [old.get(key(child))?.shift() ?? child, child]);
  for (const gone of [...old.values()].flat()) gone.remove();
  let place = parent.firstChild;
  for (const [node, child] of pairs) {
    if (node !== place && node.parentNode === parent && isInUse(node)) {
      while (place.nextSibling !== node) place.nextSibling.remove();
      place.remove();
      place = node;
    }
    if (node === place) place = place.nextSibling;
    else parent.insertBefore(node, place);
    if (node !== child) morph(node, child);
  }
}

function show(page) {
  const before = linked(), card = cardInView(), top = card?.getBoundingClientRect().top;
  arrange(page);
  document.title = page.title;
  morph(byId('totals'), page.getElementById('totals'));
  morph(main, page.querySelector('main'));
  if (card?.isConnected) scrollBy(0, card.getBoundingClientRect().top - top);
  checkLink();
  // The finding in the link has just come, or has been merged into another.
  if (linked() && linked() !== before) location.replace(location.hash);
}

async function follow() {
  // The server answers within 15 s, unless it is suspended.
  const patience = 25000;
  const address = 'next?viewer=' + Math.random().toString(36).slice(2);
  const ask = () => fetch(address, {signal: AbortSignal.timeout(patience)}).then(answer => answer.ok ? answer.text() : null).catch(() => null);
  if (main.dataset.live !== 'running') say(main.dataset.live);
  for (let asked = ask(); main.dataset.live !== 'finished';) {
    const text = await asked;
    const page = text && new DOMParser().parseFromString(text, 'text/html');
    const state = page?.querySelector('main')?.dataset;
    if (state && main.dataset.campaign && state.campaign !== main.dataset.campaign) return say('replaced');
    if (state?.live === 'running') asked = ask();
    else if (state?.live !== 'finished') asked = new Promise(wake => setTimeout(wake, 1000)).then(ask);
    if (state) show(page);
    if (main.dataset.live !== 'running') say(main.dataset.live);
    else say(!state ? 'lost' : 'stalled' in state ? 'stalled' : 'running');
  }
}

// A live page that was saved as a file has no server.
if (location.protocol !== 'file:') follow();

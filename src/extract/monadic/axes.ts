// The eleven tree axes in TMNF.
import type { Axis } from '../../page/xpath/parser.js';
import type { Predicate, Tmnf } from './tmnf.js';

export type TreeAxis = Exclude<Axis, 'attribute' | 'namespace'>;

export const INVERSE: Readonly<Record<TreeAxis, TreeAxis>> = {
  self: 'self',
  child: 'parent',
  parent: 'child',
  descendant: 'ancestor',
  ancestor: 'descendant',
  'descendant-or-self': 'ancestor-or-self',
  'ancestor-or-self': 'descendant-or-self',
  'following-sibling': 'preceding-sibling',
  'preceding-sibling': 'following-sibling',
  following: 'preceding',
  preceding: 'following',
};

/** The nodes that an axis leads to from those of `from`. */
export function along(tmnf: Tmnf, axis: TreeAxis, from: Predicate): Predicate {
  switch (axis) {
    case 'self':
      return from;
    case 'child':
      return tmnf.closure(tmnf.moved(from, 'firstchild'), 'nextsibling');
    case 'parent':
      return tmnf.moved(tmnf.closure(from, 'nextsibling⁻¹'), 'firstchild⁻¹');
    case 'descendant':
      return tmnf.closure(tmnf.moved(from, 'firstchild'), 'firstchild', 'nextsibling');
    case 'ancestor':
      return tmnf.moved(tmnf.closure(from, 'nextsibling⁻¹', 'firstchild⁻¹'), 'firstchild⁻¹');
    case 'descendant-or-self':
      return tmnf.or(from, along(tmnf, 'descendant', from));
    case 'ancestor-or-self':
      return tmnf.or(from, along(tmnf, 'ancestor', from));
    case 'following-sibling':
      return tmnf.closure(tmnf.moved(from, 'nextsibling'), 'nextsibling');
    case 'preceding-sibling':
      return tmnf.closure(tmnf.moved(from, 'nextsibling⁻¹'), 'nextsibling⁻¹');
    case 'following':
    case 'preceding':
      return along(tmnf, 'descendant-or-self', along(tmnf, `${axis}-sibling`, along(tmnf, 'ancestor-or-self', from)));
  }
}

/**
 * The nodes from which an axis leads only to nodes of `wanted`. It needs no negation: each case is a positive
 * recursion that starts where the axis is empty, at a leaf, the root or an end of the siblings.
 */
export function onlyAlong(tmnf: Tmnf, axis: TreeAxis, wanted: Predicate): Predicate {
  const recursion = (step: (itself: Predicate) => Predicate): Predicate => {
    const itself = tmnf.fresh();
    return tmnf.define(itself, step(tmnf.and(wanted, itself)));
  };
  const root = tmnf.builtIn('root');
  switch (axis) {
    case 'self':
      return wanted;
    case 'child': {
      const fromFirstOn = tmnf.and(wanted, onlyAlong(tmnf, 'following-sibling', wanted));
      return tmnf.or(tmnf.builtIn('leaf'), tmnf.moved(fromFirstOn, 'firstchild⁻¹'));
    }
    case 'parent':
      return tmnf.or(root, along(tmnf, 'child', wanted));
    case 'descendant':
      return recursion((good) => onlyAlong(tmnf, 'child', good));
    case 'ancestor':
      return recursion((good) => onlyAlong(tmnf, 'parent', good));
    case 'descendant-or-self':
      return tmnf.and(wanted, onlyAlong(tmnf, 'descendant', wanted));
    case 'ancestor-or-self':
      return tmnf.and(wanted, onlyAlong(tmnf, 'ancestor', wanted));
    case 'following-sibling':
      return recursion((good) => tmnf.or(root, tmnf.builtIn('lastsibling'), tmnf.moved(good, 'nextsibling⁻¹')));
    case 'preceding-sibling':
      return recursion((good) => tmnf.or(root, tmnf.builtIn('firstsibling'), tmnf.moved(good, 'nextsibling')));
    case 'following':
    case 'preceding': {
      const subtrees = onlyAlong(tmnf, 'descendant-or-self', wanted);
      return onlyAlong(tmnf, 'ancestor-or-self', onlyAlong(tmnf, `${axis}-sibling`, subtrees));
    }
  }
}

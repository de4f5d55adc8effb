/** A reload imports skills too, and is announced as a change of agents. */
export const SKILL_TOPICS = ['skill', 'agent'];

# Skills, their versions and their files.
Skill:
  properties:
    id: string
    type: { const: skill }
    name: string -- The name of its folder in a sandbox.
    display_name: string
    description: string -- That of its latest version.
    source: { properties: { type: { const: custom } } }
    latest_version_id: string
    created_at: Time
    updated_at: Time
    disabled_at: Time | null

SkillVersion:
  properties:
    id: string
    type: { const: skill_version }
    skill_id: string
    name: string
    description: string
    file_count: integer
    size_bytes: integer
    created_at: Time

SkillFile:
  properties:
    path: string
    size_bytes: integer
    executable: boolean

SkillFolder:
  properties:
    file: string -- The folder's name.
    skill_id?: string
    reason?: string
